package embedded

import (
	"log/slog"
	"net/http"
	"net/http/httputil"
	"strings"

	"github.com/attache/attache/internal/api"
)

// proxy lets signed URLs through to the gateway, with the Host that they were
// signed for, and nothing else.
func (g *gateway) proxy(origins []string, log *slog.Logger) http.Handler {
	forward := &httputil.ReverseProxy{
		Transport: g.transport,
		ErrorLog:  slog.NewLogLogger(log.Handler(), slog.LevelDebug),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", "localhost"
			// S3 refuses such headers unless they are signed, and none is.
			for name := range r.Out.Header {
				if strings.HasPrefix(name, "X-Amz-") || name == "Origin" || name == "Authorization" {
					r.Out.Header.Del(name)
				}
			}
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if api.CORS(w, r, origins) {
			return
		}
		if !r.URL.Query().Has("X-Amz-Signature") {
			http.Error(w, "only signed URLs are served here", http.StatusForbidden)
			return
		}
		// Files share an origin with the page here, which on AWS they do not.
		w.Header().Set("Content-Security-Policy", "sandbox")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		forward.ServeHTTP(w, r)
	})
}
