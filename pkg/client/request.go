package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/wire"
)

// CodeUnexpectedAnswer is the code of a [wire.Problem] that stands for an error
// from something other than the service, such as a proxy or the bucket.
const CodeUnexpectedAnswer = "unexpected_answer"

// call makes one API call, with retries. A nil in sends no body, and a nil out ignores the
// response's body.
func (c *Client) call(ctx context.Context, method, path string, in, out any) error {
	if c.base == "" {
		return errors.New("this call needs the service's URL")
	}
	var body, answer []byte
	var err error
	if in != nil {
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	err = c.retry(ctx, func(repeat bool) (err error) {
		answer, err = c.sendWithCredential(ctx, method, path, body)
		if repeat && method == http.MethodDelete && hasCode(err, wire.CodeNotFound) {
			return nil // the first try arrived
		}
		return err
	})
	if err != nil || out == nil {
		return err
	}
	return decode(answer, out)
}

func decode(answer []byte, out any) error {
	if err := json.Unmarshal(answer, out); err != nil {
		return fmt.Errorf("the answer is not Attaché's JSON: %w", err)
	}
	return nil
}

func (c *Client) sendWithCredential(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	for expired := ""; ; {
		bearer, err := c.credential.get(ctx, expired)
		if err != nil {
			return nil, err
		}
		req, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		req.Header.Set("Authorization", "Bearer "+bearer)
		if c.user != "" {
			req.Header.Set(wire.EncodedUserHeader, url.PathEscape(c.user))
		}
		if body != nil {
			req.Header.Set("Content-Type", "application/json")
		}
		answer, err := c.send(req)
		if !hasCode(err, wire.CodeTokenExpired) || c.credential.renew == nil || expired != "" {
			return answer, err
		}
		expired = bearer
	}
}

// download fetches a URL that the service issued. Such a URL carries its own
// signature, and must not be sent the credential. check may be nil.
func (c *Client) download(ctx context.Context, signedURL string, check func([]byte) error) (data []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, signedURL, nil)
	if err != nil {
		return nil, err
	}
	err = c.retry(ctx, func(bool) (err error) {
		if data, err = c.send(req); err != nil || check == nil {
			return err
		}
		return check(data)
	})
	return data, err
}

// send makes one request, and returns the body of a successful answer.
func (c *Client) send(req *http.Request) ([]byte, error) {
	resp, err := c.http.Do(req)
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			failed.URL, _, _ = strings.Cut(failed.URL, "?") // keeps a signature out of logs
		}
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			return nil, err
		}
		return nil, brokenTransfer{err}
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return nil, readProblem(resp)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, brokenTransfer{fmt.Errorf("reading the answer from %s: %w", req.URL.Host, err)}
	}
	return body, nil
}

func readProblem(resp *http.Response) *wire.Problem {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status is enough if the body is cut short
	problem := &wire.Problem{}
	if json.Unmarshal(body, problem) != nil || problem.Code == "" {
		problem = foreignProblem(resp, body)
	}
	problem.Status = resp.StatusCode
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		problem.RetryAfter = seconds
	}
	return problem
}

// foreignProblem describes an error from S3 (XML), API Gateway (JSON) or a proxy.
func foreignProblem(resp *http.Response, body []byte) *wire.Problem {
	var cause struct{ Code, Message string }
	if xml.Unmarshal(body, &cause) != nil {
		_ = json.Unmarshal(body, &cause) // any other body leaves just the status
	}
	code := CodeUnexpectedAnswer
	switch status := resp.StatusCode; {
	// API Gateway's own throttle, and its answer when Lambda has no concurrency free.
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && cause.Message == "Service Unavailable":
		code = wire.CodeNotReady
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout, cause.Code == "RequestTimeout":
		code = wire.CodeUnavailable
	}
	return wire.NewProblem(resp.StatusCode, code, "%s answered %d: %s",
		resp.Request.URL.Host, resp.StatusCode, cmp.Or(cause.Message, http.StatusText(resp.StatusCode)))
}

// escapeSegment makes any id one path segment, "." and ".." included.
func escapeSegment(id string) string {
	return strings.ReplaceAll(url.PathEscape(id), ".", "%2E")
}

// query encodes the values that are not empty.
func query(values map[string]string) string {
	q := url.Values{}
	for name, value := range values {
		if value != "" {
			q.Set(name, value)
		}
	}
	return strings.TrimSuffix("?"+q.Encode(), "?")
}
