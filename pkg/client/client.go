// Package client calls an Attaché service from Go.
//
// Make one [Client] for the process, and [Client.For] each end user:
//
//	files, err := client.New(client.Config{URL: url, APIKey: key})
//	…
//	expansion, err := files.For(user).Expand(ctx, wire.ExpandRequest{…})
//
// Every call is safe to repeat, and is repeated after a dropped connection or
// an outage. An error that the service gave is a [*wire.Problem], except that a
// refused file is a [*RejectedError].
//
// The package links no decoder and no AWS SDK. Its subpackages add direct
// Lambda invocation (direct) and typed Bedrock content (converse).
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Config says where the service is, and who calls it.
type Config struct {
	// URL is the service's address, without /v1.
	URL string
	// APIKey is a backend's credential.
	APIKey string
	// Token, in place of APIKey, gets a short-lived token from a backend. It
	// is called for the first request, and again when the token has expired.
	Token func(context.Context) (string, error)
	// Invoke, if set, makes Expand invoke the Lambda function instead of using HTTP. A client
	// that only expands then needs none of the fields above.
	Invoke Invoker

	// HTTPClient is optional. Its redirect policy is ignored: a redirect could
	// carry the credential away, so none is followed.
	HTTPClient *http.Client
	// Attempts is how many times a failing request is tried. The default is 6.
	Attempts int
	// ResumeDir, if set, is a folder in which unfinished uploads are recorded, so that a later
	// process can resume them.
	ResumeDir string
	// CacheBytes bounds the file content that is kept in memory between turns. The default is
	// 128 MiB, and a negative value turns the cache off.
	CacheBytes int64
}

// An Invoker sends a payload to the expand function and returns its result.
// Package direct makes one.
type Invoker func(ctx context.Context, payload []byte) ([]byte, error)

// Client calls the service. It is safe for concurrent use.
type Client struct {
	base       string
	user       string
	credential *credential
	invoke     Invoker
	http       *http.Client
	attempts   int
	cache      *cache
	unfinished *unfinished
}

// New checks the configuration and makes a Client. It sends nothing.
func New(config Config) (*Client, error) {
	if config.URL != "" || config.Invoke == nil {
		u, err := url.Parse(config.URL)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || strings.ContainsAny(config.URL, "?#") {
			return nil, fmt.Errorf("the service's URL is %q; want one like https://files.example.com", config.URL)
		}
		if (config.APIKey == "") == (config.Token == nil) {
			return nil, errors.New("the client needs either an API key or a Token callback")
		}
	}
	httpClient := *cmp.Or(config.HTTPClient, defaultHTTPClient())
	httpClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		base:       strings.TrimRight(config.URL, "/"),
		credential: newCredential(config.APIKey, config.Token),
		invoke:     config.Invoke,
		http:       &httpClient,
		attempts:   cmp.Or(config.Attempts, 6),
		cache:      newCache(cmp.Or(config.CacheBytes, 128<<20)),
		unfinished: &unfinished{dir: config.ResumeDir, uploads: map[string]attempt{}},
	}, nil
}

// For returns a Client whose calls are confined to one end user, named by the backend's own
// id. It is cheap, and shares c's connections and cache. A token names its user already, so a
// Client that uses a token does not need For.
func (c *Client) For(user string) *Client {
	confined := *c
	confined.user = user
	return &confined
}

func (c *Client) withAttempts(n int) *Client {
	changed := *c
	changed.attempts = n
	return &changed
}

// defaultHTTPClient has no overall timeout, which would cut a large upload.
func defaultHTTPClient() *http.Client {
	return &http.Client{Transport: &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2:     true,
		MaxIdleConnsPerHost:   32,
		IdleConnTimeout:       90 * time.Second,
		TLSHandshakeTimeout:   10 * time.Second,
		ResponseHeaderTimeout: 90 * time.Second,
	}}
}
