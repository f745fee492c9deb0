package sandbox

import (
	"context"
	"errors"
	"io"
	"time"
)

// The ways in which a job can end its child. Any other error from Do is not
// the input's fault.
var (
	ErrTimeout = errors.New("the job ran out of time")
	ErrMemory  = errors.New("the job ran out of memory")
	ErrCrashed = errors.New("the job crashed")
)

// Options configure a Pool.
type Options struct {
	// Children is how many jobs run at once.
	Children int
	// Memory caps each child's data, in bytes. Only Linux enforces it.
	Memory int64
	// Timeout bounds one job, not counting its wait for a child.
	Timeout time.Duration
	// Args go to the function that the child gives to ServeIfChild.
	Args []string
}

// Pool runs jobs in children, which it starts as they are needed.
type Pool struct {
	options Options
	busy    chan struct{}
	idle    chan *process
}

// NewPool starts no child yet.
func NewPool(options Options) *Pool {
	return &Pool{options, make(chan struct{}, options.Children), make(chan *process, options.Children)}
}

// Do runs one job, and returns its reply.
func (p *Pool) Do(ctx context.Context, request []byte, input *io.SectionReader) ([][]byte, error) {
	select {
	case p.busy <- struct{}{}:
		defer func() { <-p.busy }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var child *process
	select {
	case child = <-p.idle:
	default:
	}
	for try := 1; ; try++ {
		used := child != nil
		if !used {
			var err error
			if child, err = start(p.options); err != nil {
				return nil, err
			}
		}
		reply, err := p.run(ctx, child, request, input)
		// A failure stands for good, so one that may not be the job's own gets
		// a second try: a used child can be spoilt, and any can be kept waiting.
		spoilt := used && (errors.Is(err, ErrCrashed) || errors.Is(err, ErrMemory))
		starved := errors.Is(err, ErrTimeout) && child.cpuTime() < p.options.Timeout/2
		if try == 2 || !spoilt && !starved {
			return reply, err
		}
		child = nil
	}
}

func (p *Pool) run(ctx context.Context, child *process, request []byte, input *io.SectionReader) ([][]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.options.Timeout, ErrTimeout)
	defer cancel()
	spare := context.AfterFunc(ctx, child.kill)
	reply, err := child.exchange(request, input)
	if spare() && err == nil {
		p.idle <- child
		return reply, nil
	}
	child.end()
	switch {
	case err == nil || errors.Is(err, errInput):
		return reply, err
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case child.ranOutOfMemory():
		return nil, ErrMemory
	}
	return nil, ErrCrashed
}

// Close ends the children. No job may be running.
func (p *Pool) Close() {
	for len(p.idle) > 0 {
		(<-p.idle).end()
	}
}
