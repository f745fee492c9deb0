package gemini

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/attache/attache/pkg/media"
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

// explainUpload returns a *media.Refusal if the file is at fault, and ErrNameSpent if its
// name cannot be used.
func explainUpload(err error) error {
	switch e, ok := errors.AsType[*statusError](err); {
	case !ok || e.aboutAccount():
		return err
	case e.code == http.StatusConflict:
		// An upload that broke off can keep the name reserved, although no file exists.
		return fmt.Errorf("%w: %w", ErrNameSpent, err)
	case e.Message == "":
		return err // not Google's answer, but a proxy's
	case e.code == http.StatusBadRequest, e.code == http.StatusRequestEntityTooLarge, e.code == http.StatusUnsupportedMediaType:
		return media.Refuse(media.UnsupportedMedia, "%v", e)
	}
	return err
}

// processingError is the google.rpc.Status of a file in the state FAILED.
type processingError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e processingError) explain() error {
	const cancelled, unknown, deadlineExceeded, exhausted, aborted, internal, unavailable, dataLoss = 1, 2, 4, 8, 10, 13, 14, 15
	switch e.Code {
	case cancelled, unknown, deadlineExceeded, exhausted, aborted, internal, unavailable, dataLoss:
		return fmt.Errorf("%w: processing ended with code %d: %.200s", ErrNameSpent, e.Code, e.Message)
	}
	return media.Refuse(media.UnsupportedMedia, "Gemini could not process it: %.200s", e.Message)
}
