package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/attache/attache/internal/machine"
)

// The ways in which an input can end its child. Any other error from Do is not
// the input's fault, and the job should be tried again.
var (
	ErrTimeout = errors.New("the job ran out of time")
	ErrMemory  = errors.New("the job ran out of memory")
	ErrCrashed = errors.New("the job crashed")
)

var (
	errStalled      = errors.New("the child was kept waiting")
	errSmallMachine = errors.New("the function has too little memory for this file; raise memory_mb")
	errLost         = errors.New("the child was lost")
)

// patience is how many times its Timeout a job may last on a busy machine.
const patience = 3

// Options configure a Pool.
type Options struct {
	// Children is how many jobs run at once.
	Children int
	// Memory caps each child's data, in bytes. Only Linux enforces it.
	Memory int64
	// Timeout, for an input of a size, gives the job's time. A job ends once it has used
	// that much CPU time and wall time.
	Timeout func(size int64) time.Duration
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
	// A crash is held against the file for good, so it counts only if a new child
	// crashes too.
	var crashes, losses int
	for ; ; child = nil {
		if child == nil {
			var err error
			if child, err = start(p.options); err != nil {
				return nil, err
			}
		}
		reply, err := p.run(ctx, child, request, input)
		switch {
		case errors.Is(err, ErrCrashed), errors.Is(err, ErrMemory):
			crashes++
		case errors.Is(err, errLost):
			losses++
		default:
			return reply, err
		}
		if crashes == 2 || losses == 2 {
			return nil, err
		}
	}
}

func (p *Pool) run(ctx context.Context, child *process, request []byte, input *io.SectionReader) ([][]byte, error) {
	timeout := p.options.Timeout(input.Size())
	limited, cancel := context.WithTimeout(ctx, patience*timeout)
	defer cancel()
	spare := context.AfterFunc(limited, child.kill)
	reply, err := child.exchange(request, input, timeout)
	if spare() && err == nil {
		p.idle <- child
		return reply, nil
	}
	// The child ends even after an ordinary error, since a decoder may remember a failed
	// start.
	state := child.end()
	switch {
	case errors.Is(err, ErrSpent):
		return reply, nil
	case err == nil || errors.Is(err, errInput) || errors.Is(err, errFailed):
		return reply, err
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !child.asked:
		return nil, fmt.Errorf("%w before it read its input: %s", errLost, state)
	case state.UserTime()+state.SystemTime()-child.cpuUsed >= timeout:
		return nil, ErrTimeout
	case limited.Err() != nil || state.ExitCode() == exitOverdue:
		return nil, errStalled
	case child.stderr.outOfMemory && !machine.Holds(p.options.Memory):
		return nil, errSmallMachine
	case child.stderr.outOfMemory:
		return nil, ErrMemory
	case errors.Is(err, errProtocol):
		return nil, fmt.Errorf("%w: %w", ErrCrashed, err)
	case endedFromOutside(state):
		return nil, fmt.Errorf("%w: %s", errLost, state)
	}
	return nil, fmt.Errorf("%w at %s: %s", ErrCrashed, child.stderr.place(), state)
}

// Close ends the children. No job may be running.
func (p *Pool) Close() {
	for len(p.idle) > 0 {
		(<-p.idle).end()
	}
}
