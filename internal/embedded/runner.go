package embedded

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/observe"
)

// runner is the job.Runner that stands in for Lambda: it runs jobs in this process,
// and retries a failed job twice if it came through Start.
type runner struct {
	do      func(context.Context, job.Job) error
	isLarge func(context.Context, job.Job) bool
	log     *slog.Logger
	// slots bounds how many files are in memory at once.
	slots *slots

	ctx     context.Context
	cancel  context.CancelFunc
	mu      sync.Mutex
	running map[string]*outcome
	group   sync.WaitGroup
}

type outcome struct {
	done chan struct{}
	err  error
}

func newRunner(cores int, log *slog.Logger) *runner {
	ctx, cancel := context.WithCancel(context.Background())
	return &runner{log: log, slots: newSlots(cores), ctx: ctx, cancel: cancel, running: map[string]*outcome{}}
}

func (r *runner) Run(ctx context.Context, j job.Job) error {
	o := r.launch(ctx, j, 1)
	select {
	case <-o.done:
		return o.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *runner) Start(ctx context.Context, j job.Job) error {
	r.launch(ctx, j, 3)
	return nil
}

// launch lets a caller who only waits for a job join a run that is under way. An
// upload's event gets its own run, since an earlier run may have missed the object.
func (r *runner) launch(ctx context.Context, j job.Job, tries int) *outcome {
	name, _ := json.Marshal(j) // numbers and strings only
	r.mu.Lock()
	defer r.mu.Unlock()
	if o := r.running[string(name)]; o != nil && (j.Kind == job.Render || tries == 1) {
		return o
	}
	o := &outcome{done: make(chan struct{})}
	if o.err = r.ctx.Err(); o.err != nil {
		close(o.done)
		return o
	}
	r.running[string(name)] = o
	r.group.Go(func() {
		o.err = r.try(observe.WithRequestID(r.ctx, observe.RequestID(ctx)), j, tries)
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.running, string(name))
		close(o.done)
	})
	return o
}

func (r *runner) try(ctx context.Context, j job.Job, tries int) error {
	for pause := time.Second; ; pause *= 2 {
		err := r.once(ctx, j)
		if err == nil || ctx.Err() != nil {
			return err
		}
		r.log.ErrorContext(ctx, "job failed", "job", j.Kind, "user", j.User, "id", j.File, "error", err)
		if tries--; tries == 0 || errors.Is(err, job.ErrMalformed) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

func (r *runner) once(ctx context.Context, j job.Job) error {
	if !j.Streams() {
		granted, release := r.slots.ask(j.User, r.isLarge(ctx, j))
		<-granted
		defer release()
	}
	return r.do(ctx, j)
}

// wait returns when no job is running.
func (r *runner) wait() { r.group.Wait() }

// close abandons the jobs. The next start takes them up again.
func (r *runner) close() {
	r.mu.Lock()
	r.cancel()
	r.mu.Unlock()
	r.wait()
}
