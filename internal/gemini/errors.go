package gemini

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// statusError is an answer other than 200, in Google's error format.
type statusError struct {
	code    int
	Status  string `json:"status"`
	Message string `json:"message"`
	Details []struct {
		Reason string `json:"reason"`
	} `json:"details"`
}

func (e *statusError) Error() string {
	return fmt.Sprintf("Gemini answered %d: %.200s", e.code, e.Message)
}

func readStatusError(response *http.Response) error {
	var body struct {
		Error statusError `json:"error"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&body) // the code is enough
	body.Error.code = response.StatusCode
	return &body.Error
}

// aboutAccount reports whether the key or its project is at fault. Google gives
// those failures a reason, such as API_KEY_INVALID, and some a status of 400.
func (e *statusError) aboutAccount() bool {
	for _, detail := range e.Details {
		if detail.Reason != "" {
			return true
		}
	}
	return e.Status == "FAILED_PRECONDITION"
}

// isMissing allows for 403, with which Gemini answers for a file that does not
// exist.
func isMissing(err error) bool {
	e, ok := errors.AsType[*statusError](err)
	return ok && (e.code == http.StatusNotFound || e.code == http.StatusForbidden && !e.aboutAccount())
}

// asRefusal marks the failures that are the file's own.
func asRefusal(err error) error {
	if e, ok := errors.AsType[*statusError](err); ok && !e.aboutAccount() {
		switch e.code {
		case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType:
			return &RefusedError{e.Error()}
		}
	}
	return err
}
