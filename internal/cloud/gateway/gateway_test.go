package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"github.com/attache/attache/internal/cloud/gateway"
)

func echo() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /c/{id}", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header()["Vary"] = []string{"Origin", "Accept"}
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, "%s|%s|%s|%s", r.PathValue("id"), r.URL.Query().Get("q"), r.Header.Get("Attache-User"), body)
	})
	return mux
}

func direct(context.Context, []byte) json.RawMessage { return json.RawMessage(`"direct"`) }

func TestRequestsArriveAsSent(t *testing.T) {
	for members, want := range map[string]string{
		`"rawPath": "/c/1", "rawQueryString": "q=a%2Fb+c", "headers": {"attache-user": "u"}`: "1|a/b c|u|",
		`"rawPath": "/c/a#b 100% é?"`:                                        "a#b 100% é?|||",
		`"rawPath": "/c/1", "body": "{\"user\": \"é\"}"`:                     `1|||{"user": "é"}`,
		`"rawPath": "/c/1", "body": "eyJhIjoxfQ==", "isBase64Encoded": true`: `1|||{"a":1}`,
	} {
		payload := `{"requestContext": {"domainName": "api.example.com", "http": {"method": "POST"}}, ` + members + `}`
		result, err := gateway.Handler(echo(), direct)(t.Context(), []byte(payload))
		got, _ := result.(events.APIGatewayV2HTTPResponse)
		if err != nil || got.StatusCode != http.StatusCreated || got.Body != want || got.Headers["Vary"] != "Origin, Accept" {
			t.Errorf("%s: %+v, %v; want the body %s", members, result, err, want)
		}
	}
}

func TestSlashesStayInAConversationID(t *testing.T) {
	mux := http.NewServeMux()
	for _, pattern := range []string{"/v1/conversations/{id}", "/v1/conversations/{id}/attachments"} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.PathValue("id")) })
	}
	const notFound = "404 page not found\n"
	for rest, want := range map[string]string{
		"c1":                    "c1",
		"c1/attachments":        "c1",
		"team/7/a b":            "team/7/a b",
		"a//b/../é/attachments": "a//b/../é",
		"c1/":                   notFound,
		"c1/attachments/att_1":  notFound,
	} {
		payload := `{"requestContext": {"http": {"method": "DELETE"}}, "rawPath": "/v1/conversations/` + rest + `"}`
		result, err := gateway.Handler(mux, nil)(t.Context(), []byte(payload))
		if got, _ := result.(events.APIGatewayV2HTTPResponse); got.Body != want {
			t.Errorf("%s: %+v, %v; want %s", rest, result, err, want)
		}
	}
}

func TestOnlyOtherPayloadsAreDirect(t *testing.T) {
	for payload, wantDirect := range map[string]bool{
		`{"user": "u", "refs": []}`:   true,
		`{"user": "u", "version": 2}`: true,
		`[]`:                          true,
		`{"requestContext": {"http": {"method": "POST"}}, "headers": 1, "user": "u"}`: false,
	} {
		result, err := gateway.Handler(echo(), direct)(t.Context(), []byte(payload))
		if _, isDirect := result.(json.RawMessage); isDirect != wantDirect || isDirect != (err == nil) {
			t.Errorf("%s: %v, %v", payload, result, err)
		}
		if _, err := gateway.Handler(echo(), nil)(t.Context(), []byte(payload)); err == nil {
			t.Errorf("%s was taken by a function with no direct calls", payload)
		}
	}
}
