//go:build aws

package stacktest

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-lambda-go/events"
)

// maxPayload is the most that Lambda takes in one invocation.
const maxPayload = 6 << 20

// gateway plays the HTTP API, with the template's routes.
func (s *Stack) gateway() http.HandlerFunc {
	integrations := resources[struct{ IntegrationURI string }](s.t, s.template, "AWS::ApiGatewayV2::Integration")
	routes := map[string]*Function{}
	for _, route := range resources[struct{ RouteKey, Target string }](s.t, s.template, "AWS::ApiGatewayV2::Route") {
		routes[route.RouteKey] = s.function(integrations[strings.TrimPrefix(route.Target, "integrations/")].IntegrationURI)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var err error
		if r.URL.Path, err = gatewayPath(r.URL.Path); err != nil {
			http.Error(w, `{"message":"Bad Request"}`, http.StatusBadRequest)
			return
		}
		event := gatewayEvent(r)
		if len(event) > maxPayload {
			http.Error(w, `{"message":"Request Entity Too Large"}`, http.StatusRequestEntityTooLarge)
			return
		}
		result, err := cmp.Or(routes[r.Method+" "+r.URL.Path], routes["$default"]).Invoke(event)
		if err == nil {
			err = writeResponse(w, result)
		}
		if err != nil {
			s.t.Errorf("%s %s: %v", r.Method, r.URL.Path, err)
			http.Error(w, `{"message":"Internal Server Error"}`, http.StatusInternalServerError)
		}
	}
}

// gatewayPath does to a decoded path what captures of a live HTTP API show it
// to do: cut it at a question mark, and decode it once more.
func gatewayPath(path string) (string, error) {
	path, _, _ = strings.Cut(path, "?")
	return url.PathUnescape(path)
}

// gatewayEvent is payload format 2.0.
func gatewayEvent(r *http.Request) []byte {
	body, _ := io.ReadAll(r.Body) // a body cut short is refused by the function
	event := events.APIGatewayV2HTTPRequest{
		Version: "2.0", RawPath: r.URL.Path, RawQueryString: r.URL.RawQuery,
		Headers: map[string]string{"host": r.Host}, Body: string(body),
		RequestContext: events.APIGatewayV2HTTPRequestContext{
			RequestID: rand.Text(), DomainName: r.Host, Stage: "$default",
			HTTP: events.APIGatewayV2HTTPRequestContextHTTPDescription{Method: r.Method, Path: r.URL.Path, SourceIP: "127.0.0.1"},
		},
	}
	for name, values := range r.Header {
		event.Headers[strings.ToLower(name)] = strings.Join(values, ",")
	}
	if !utf8.Valid(body) || r.Header.Get("Content-Type") != "application/json" {
		event.Body, event.IsBase64Encoded = base64.StdEncoding.EncodeToString(body), true
	}
	encoded, _ := json.Marshal(event)
	return encoded
}

func writeResponse(w http.ResponseWriter, result []byte) error {
	var response events.APIGatewayV2HTTPResponse
	if err := json.Unmarshal(result, &response); err != nil {
		return err
	}
	var body io.Reader = strings.NewReader(response.Body)
	if response.IsBase64Encoded {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	for name, value := range response.Headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, body) // the client may have left
	return nil
}
