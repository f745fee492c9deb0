// Package gemini is a client for the three calls of Gemini's Files API that
// Attaché makes.
//
// It does not use Google's SDK, whose upload reduces a failure to a string, so
// that a refusal cannot be told from an outage.
package gemini

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// DefaultURL is where the API is.
const DefaultURL = "https://generativelanguage.googleapis.com"

const (
	processingWait = 10 * time.Minute
	deleteWait     = 30 * time.Second
	longestPoll    = 5 * time.Second
)

// Files calls the API.
type Files struct {
	URL    string
	Client http.Client
	// Key returns the API key. It is called for each request.
	Key func(context.Context) (string, error)
}

// File is a file as Gemini describes it.
type File struct {
	URI   string          `json:"uri"`
	State string          `json:"state"`
	Error processingError `json:"error"`
}

// Source is the content to upload.
type Source struct {
	MIME string
	Size int64
	Open func() (io.ReadCloser, error)
}

// ErrNameSpent marks a failure after which an upload needs another id.
var ErrNameSpent = errors.New("the file's name at Gemini cannot be used")

// Ensure uploads a file unless an earlier try did, and waits until it can be
// used. The id has up to 40 lower-case letters, digits and inner dashes. The
// error is a *media.Refusal if Gemini will never take the file.
func (f *Files) Ensure(ctx context.Context, id string, source Source) (File, error) {
	file, err := f.get(ctx, id)
	if isMissing(err) {
		file, err = f.upload(ctx, id, source)
	}
	giveUp := time.Now().Add(processingWait)
	for pause := 100 * time.Millisecond; err == nil; pause = min(2*pause, longestPoll) {
		switch {
		case file.State == "ACTIVE":
			return file, nil
		case file.State == "FAILED":
			return File{}, file.Error.explain()
		case time.Now().After(giveUp):
			return File{}, errors.New("the file is still being processed by Gemini")
		}
		select {
		case <-time.After(pause):
			file, err = f.get(ctx, id)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return File{}, err
}

// Delete removes a file. A file that is already gone is no error.
func (f *Files) Delete(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, deleteWait)
	defer cancel()
	_, err := f.call(ctx, http.MethodDelete, f.URL+"/v1beta/files/"+id, nil, nil, 0, nil)
	if isMissing(err) {
		return nil
	}
	return err
}

func (f *Files) get(ctx context.Context, id string) (file File, err error) {
	_, err = f.call(ctx, http.MethodGet, f.URL+"/v1beta/files/"+id, nil, nil, 0, &file)
	return file, err
}

func (f *Files) upload(ctx context.Context, id string, source Source) (File, error) {
	start := fmt.Appendf(nil, `{"file":{"name":"files/%s"}}`, id)
	started, err := f.call(ctx, http.MethodPost, f.URL+"/upload/v1beta/files", http.Header{
		"Content-Type":                        {"application/json"},
		"X-Goog-Upload-Protocol":              {"resumable"},
		"X-Goog-Upload-Command":               {"start"},
		"X-Goog-Upload-Header-Content-Length": {strconv.FormatInt(source.Size, 10)},
		"X-Goog-Upload-Header-Content-Type":   {source.MIME},
	}, bytes.NewReader(start), int64(len(start)), nil)
	if err != nil {
		return File{}, explainUpload(err)
	}
	body, err := source.Open()
	if err != nil {
		return File{}, err
	}
	defer body.Close()
	var answer struct {
		File File `json:"file"`
	}
	_, err = f.call(ctx, http.MethodPost, started.Get("X-Goog-Upload-Url"), http.Header{
		"X-Goog-Upload-Command": {"upload, finalize"},
		"X-Goog-Upload-Offset":  {"0"},
	}, body, source.Size, &answer)
	return answer.File, explainUpload(err)
}

func (f *Files) call(ctx context.Context, method, target string, header http.Header, body io.Reader, size int64, answer any) (http.Header, error) {
	key, err := f.Key(ctx)
	if err != nil {
		return nil, fmt.Errorf("get the Gemini key: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, method, target, body)
	if err != nil {
		return nil, withoutURL(err)
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("X-Goog-Api-Key", key)
	request.ContentLength = size
	response, err := f.Client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, readStatusError(response)
	}
	if answer != nil {
		err = json.NewDecoder(response.Body).Decode(answer)
	}
	return response.Header, err
}

// withoutURL keeps an upload's URL, which is a credential, out of the logs.
func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
