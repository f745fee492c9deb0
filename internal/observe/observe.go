// Package observe is how the jobs report what they do: log lines that carry a
// request id, audit lines, and metrics. None of them ever holds a file's name
// or content, a key or a signed URL.
package observe

import (
	"context"
	"log/slog"

	"github.com/attache/attache/internal/ledger"
)

// Metric names a count.
type Metric string

// The metrics.
const (
	Uploads         Metric = "Uploads"
	FilesReady      Metric = "FilesReady"
	FilesRejected   Metric = "FilesRejected"
	Expansions      Metric = "Expansions"
	Notes           Metric = "Notes"
	Outages         Metric = "Outages"
	FilesPruned     Metric = "FilesPruned"
	FilesRedriven   Metric = "FilesRedriven"
	BundlesPurged   Metric = "BundlesPurged"
	PruneFailures   Metric = "PruneFailures"
	PruneUnfinished Metric = "PruneUnfinished"
)

// Observer is where reports go.
type Observer struct {
	Log *slog.Logger
	// Count adds to a metric. It may be called from several goroutines.
	Count func(ctx context.Context, metric Metric, n int)
}

// New logs to handler, and drops metrics until Count is replaced.
func New(handler slog.Handler) Observer {
	return Observer{Log: slog.New(withRequestID{handler}), Count: func(context.Context, Metric, int) {}}
}

type auditedFile struct {
	ID     string `json:"id"`
	SHA256 string `json:"sha256,omitempty"`
}

// Audit logs that something was done to a user's files.
func (o Observer) Audit(ctx context.Context, action string, user ledger.UserID, files []*ledger.File, attrs ...any) {
	if !o.Log.Enabled(ctx, slog.LevelInfo) {
		return
	}
	audited := make([]auditedFile, len(files))
	for i, f := range files {
		audited[i].ID = f.ID
		if f.Content != nil {
			audited[i].SHA256 = f.Content.SHA256
		}
	}
	o.Log.InfoContext(ctx, "audit", append([]any{"action", action, "user", user, "files", audited}, attrs...)...)
}

type requestIDKey struct{}

// WithRequestID names the request that ctx belongs to.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestIDKey{}, id)
}

// RequestID returns the id of the request that ctx belongs to, or "".
func RequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestIDKey{}).(string)
	return id
}

type withRequestID struct{ slog.Handler }

func (h withRequestID) Handle(ctx context.Context, record slog.Record) error {
	if id := RequestID(ctx); id != "" {
		record.AddAttrs(slog.String("request_id", id))
	}
	return h.Handler.Handle(ctx, record)
}

func (h withRequestID) WithAttrs(attrs []slog.Attr) slog.Handler {
	return withRequestID{h.Handler.WithAttrs(attrs)}
}

func (h withRequestID) WithGroup(name string) slog.Handler {
	return withRequestID{h.Handler.WithGroup(name)}
}
