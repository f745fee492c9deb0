// Package embedded is the whole service in one process and on one port: the
// handlers and jobs that run on AWS, over a folder of objects and a bbolt file.
package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/attache/attache/internal/api"
	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/gemini"
	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/prune"
	"github.com/attache/attache/internal/store/directory"
	"github.com/attache/attache/web"
)

// pruneEvery is shorter than on AWS, since a run with nothing due is free here.
const pruneEvery = time.Minute

// largestAnswer is the most that expand returns directly, and so holds in memory.
// It is about the largest request that providers take.
const largestAnswer = 32 << 20

// Options configure a Server.
type Options struct {
	Addr string
	// Dir is the data folder. It is made if need be.
	Dir string
	// Temporary says that Dir is deleted after Close, so no write waits for the disk.
	Temporary bool
	// APIKey, if empty, is made once and kept in Dir.
	APIKey   string
	Settings config.Settings
	// Gemini and Logger may be nil.
	Gemini *gemini.Files
	Logger *slog.Logger
	// WarmUp compiles WebAssembly in the background, ahead of its first use.
	WarmUp bool
}

// Server is a running service.
type Server struct {
	URL    string
	APIKey string
	// PageKey is the key in the printed link to the page. It works as APIKey does. If
	// the operator gave a key, PageKey is another one that lasts only for this run, so
	// that the operator's key stays out of logs.
	PageKey string

	folder     *folder
	http       *http.Server
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Start returns once the server answers. It runs until Close.
func Start(ctx context.Context, options Options) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Addr)
	if err != nil {
		return nil, err
	}
	s := &Server{URL: baseURL(listener.Addr().(*net.TCPAddr)), APIKey: options.APIKey, PageKey: rand.Text()}
	if s.folder, err = openFolder(options); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	if s.APIKey == "" {
		s.APIKey, err = keptSecret(filepath.Join(s.folder.dir, apiKeyFile))
		s.PageKey = s.APIKey
	}
	pruner, retentionErr := s.folder.pruner(ctx, true)
	if err = errors.Join(err, retentionErr); err != nil {
		return nil, errors.Join(err, listener.Close(), s.folder.close())
	}
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.http = &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute, // an upload extends it while its bytes come
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(s.folder.Log.Handler(), slog.LevelWarn),
	}
	closeUnusedAtShutdown(s.http)
	s.background.Go(func() { _ = s.http.Serve(listener) }) // it ends only with Close
	s.background.Go(func() { s.maintain(ctx, pruner) })
	if options.WarmUp {
		s.background.Go(func() { s.warmUp(ctx) })
	}
	return s, nil
}

// closeUnusedAtShutdown ends the connections that have not yet carried a request.
// Clients open such spares, and Shutdown would wait for them as for a call.
func closeUnusedAtShutdown(server *http.Server) {
	stopping, stop := context.WithCancel(context.Background())
	server.RegisterOnShutdown(stop)
	var spare sync.Map // of each connection, the function that keeps it open
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			spare.Store(conn, context.AfterFunc(stopping, func() { conn.Close() }))
		} else if keep, ok := spare.LoadAndDelete(conn); ok {
			keep.(func() bool)()
		}
	}
}

func (s *Server) warmUp(ctx context.Context) {
	if err := s.folder.sandbox.Warm(ctx); err != nil && ctx.Err() == nil {
		s.folder.Log.WarnContext(ctx, "the first page image will be slow", "error", err)
	}
}

func baseURL(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(addr.Port)
	}
	return "http://" + addr.String()
}

func (s *Server) routes() http.Handler {
	keys := func(context.Context, bool) ([]string, error) { return []string{s.APIKey, s.PageKey}, nil }
	calls := api.New(s.folder.Deps, keys, api.UploadRoutes, api.ExpandRoutesUpTo(largestAnswer))
	mux := http.NewServeMux()
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		scheme := "http"
		if r.Header.Get("X-Forwarded-Proto") == "https" {
			scheme = "https"
		}
		calls.ServeHTTP(w, r.WithContext(directory.WithOrigin(r.Context(), scheme, r.Host)))
	})
	mux.HandleFunc(directory.Path, func(w http.ResponseWriter, r *http.Request) {
		if !api.CORS(w, r, s.folder.Settings.AllowedOrigins) {
			s.folder.objects.ServeHTTP(w, r)
		}
	})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.Handle("/", web.Handler())
	return mux
}

// maintain takes up what the last process left undone, and then prunes.
func (s *Server) maintain(ctx context.Context, pruner *prune.Service) {
	f := s.folder
	for key, err := range f.Records.Due(ctx, ledger.QueuePending, time.Now().AddDate(1, 0, 0)) {
		if err == nil {
			_ = f.runner.Start(ctx, job.Job{Kind: job.Prepare, User: ledger.UserID(key.Partition), File: ledger.FileID(key.Sort)})
		}
	}
	for {
		pruner.Run(ctx, prune.Options{})
		select {
		case <-time.After(pruneEvery):
		case <-ctx.Done():
			return
		}
	}
}

// Close gives the calls under way a moment to end, and releases the folder.
func (s *Server) Close() error {
	s.stop()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		s.http.Close()
	}
	s.background.Wait()
	return s.folder.close()
}
