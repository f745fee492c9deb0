// Package api is Attaché's HTTP face: routes, credentials, problems and CORS.
// The OpenAPI document is generated from the routes.
package api

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/pkg/wire"
)

// Routes is a group of calls that one function serves.
type Routes func(*API)

// API is an http.Handler.
type API struct {
	deps job.Deps
	keys Keys
	mux  *http.ServeMux
	// document is set only while the OpenAPI document is made. No call is then served.
	document huma.API
}

// New serves the given groups of calls.
func New(deps job.Deps, keys Keys, groups ...Routes) *API {
	useProblems()
	a := &API{deps: deps, keys: keys, mux: http.NewServeMux()}
	for _, register := range groups {
		register(a)
	}
	a.mux.HandleFunc("/", a.noRoute)
	return a
}

func humaConfig() huma.Config {
	config := huma.DefaultConfig("Attaché", "1")
	config.Info.Description = "The attachment service for LLM chat apps."
	config.Info.License = &huma.License{Name: "Apache-2.0", Identifier: "Apache-2.0"}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		schemeKey:   {Type: "http", Scheme: "bearer", Description: "The API key. Backends only."},
		schemeUser:  {Type: "apiKey", In: "header", Name: wire.UserHeader, Description: "The backend's own id for the end user. One that is not printable ASCII goes percent-encoded in " + wire.EncodedUserHeader + " instead."},
		schemeToken: {Type: "http", Scheme: "bearer", Description: "A token from POST /v1/tokens."},
	}
	// No $schema links in answers, and no page that loads scripts from elsewhere.
	config.CreateHooks, config.DocsPath, config.SchemasPath, config.OpenAPIPath = nil, "", "", ""
	// huma's own decoder refuses a repeated key and a lone surrogate. A model can write
	// both into a tool call, which then stays in the history for good.
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: json.Unmarshal}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	return config
}

// OpenAPI returns the document that describes every call.
func OpenAPI() ([]byte, error) {
	useProblems()
	a := &API{document: humago.New(http.NewServeMux(), humaConfig())}
	UploadRoutes(a)
	ExpandRoutes(a)
	return a.document.OpenAPI().YAML()
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := observe.RequestID(r.Context())
	if id == "" {
		id = rand.Text()
		r = r.WithContext(observe.WithRequestID(r.Context(), id))
	}
	w.Header().Set("X-Request-Id", id)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if CORS(w, r, a.deps.Settings.AllowedOrigins) {
		return
	}
	// Every body is JSON, whatever curl calls it. There are no cookies, so security does
	// not rest on a browser's preflight request.
	r.Header.Set("Content-Type", "application/json")
	a.mux.ServeHTTP(w, r)
}

// CORS lets the allowed origins call, and reports whether it has answered the
// request, as it does a preflight.
func CORS(w http.ResponseWriter, r *http.Request, allowed []string) bool {
	h, origin := w.Header(), r.Header.Get("Origin")
	if slices.Contains(allowed, "*") {
		h.Set("Access-Control-Allow-Origin", "*")
	} else if h.Add("Vary", "Origin"); slices.Contains(allowed, origin) {
		h.Set("Access-Control-Allow-Origin", origin)
	}
	if r.Method != http.MethodOptions {
		h.Set("Access-Control-Expose-Headers", "Retry-After, X-Request-Id")
		return false
	}
	h.Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
	h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, If-None-Match, "+wire.UserHeader+", "+wire.EncodedUserHeader)
	h.Set("Access-Control-Max-Age", "3600")
	w.WriteHeader(http.StatusNoContent)
	return true
}

func (a *API) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		if _, pattern := a.mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	p := wire.NewProblem(http.StatusNotFound, wire.CodeNotFound, "there is no such call")
	if len(allowed) > 0 {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		p = wire.NewProblem(http.StatusMethodNotAllowed, wire.CodeInvalidRequest, "this path takes %s", w.Header().Get("Allow"))
	}
	writeProblem(humago.NewContext(nil, r, w), p)
}
