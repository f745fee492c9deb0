// Package web serves the page of `attache serve`. The page runs the very
// modules that the npm package ships, so there is nothing to build.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed page src
var files embed.FS

// The page holds the API key and shows what strangers' files contain, so it
// may run only its own scripts, talk only to its own origin, and never parse a
// string as markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; " +
	"connect-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; " +
	"frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page at / and its modules under /web/. Every other path
// is not found.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		serve(w, r, "page/index.html")
	})
	mux.HandleFunc("GET /web/{name...}", func(w http.ResponseWriter, r *http.Request) {
		serve(w, r, r.PathValue("name"))
	})
	return mux
}

func serve(w http.ResponseWriter, r *http.Request, name string) {
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	// The machine's own table of types may call a module plain text, which
	// a browser refuses to run.
	if strings.HasSuffix(name, ".js") {
		header.Set("Content-Type", "text/javascript; charset=utf-8")
	}
	http.ServeFileFS(w, r, files, name)
}
