// Package probe tries a model's profile on the real model, with a few small
// requests. It judges by the server's status and its count of tokens, and never
// by what the model says.
package probe

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/attache/attache/pkg/policy/profile"
)

// Probe is one run against one model.
type Probe struct {
	Target   profile.Target
	Endpoint Endpoint
	// MaxTokens bounds one request, and so how much of the context is tried.
	MaxTokens int64
	// Report is told of each request's result.
	Report func(Result)

	// baseline is what the server counts for the question alone.
	baseline int64
	// fixes are the fields of the profile that turned out wrong.
	fixes object
}

// Result says what was sent and, if the request failed, why.
type Result struct{ What, Failure string }

func (p *Probe) visionTry() try { return p.imageTry(0, "an image", 1, side, side, 0) }

func (p *Probe) pdfTry() try {
	page := p.Target.Dearest(func(r *profile.Rates) int64 { return r.PageTokens })
	return try{what: "a PDF", sample: document, least: leastSeen, most: page + frameTokens}
}

// Cost returns the most requests and tokens that a run can use, by the profile's rates.
// Repeats after a 500 are not counted.
func (p *Probe) Cost() (requests int, tokens int64) {
	tries := slices.Concat([]try{{}, p.visionTry(), p.pdfTry()}, controlTries())
	for _, e := range p.edges() {
		tries = append(tries, e.tries...)
	}
	for _, t := range tries {
		tokens += t.most + frameTokens
	}
	return len(tries), tokens
}

// Run returns a rule for the profiles setting that corrects the profile, or nil if the profile is right.
func (p *Probe) Run(ctx context.Context) (rule map[string]any, err error) {
	p.fixes = object{}
	first, err := p.send(ctx, sample{})
	if err != nil {
		return nil, err
	}
	if first.refusal != "" {
		return nil, fmt.Errorf("the server refuses even a line of text: %s", first.refusal)
	}
	p.baseline = first.tokens
	p.Report(Result{What: "a line of text"})

	sees, err := p.checkAbilities(ctx)
	for _, e := range p.edges() {
		if err == nil && (sees || !e.ofImages) {
			err = p.checkEdge(ctx, e)
		}
	}
	if err != nil || len(p.fixes) == 0 {
		return nil, err
	}
	p.fixes["hosts"] = []string{p.Target.Host}
	p.fixes["models"] = []string{regexp.MustCompile(`[*?[\\]`).ReplaceAllString(modelID(p.Target), `\$0`)}
	return p.fixes, nil
}

func (p *Probe) checkAbilities(ctx context.Context) (sees bool, err error) {
	if sees, err = p.holds(ctx, p.visionTry()); err != nil {
		return false, err
	}
	if sees != p.Target.Abilities.Vision {
		p.fixes["vision"] = sees
	}
	if p.Target.TakesPDF() {
		if held, err := p.holds(ctx, p.pdfTry()); err != nil {
			return false, err
		} else if !held {
			p.fixes["pdf"] = false
		}
	}
	if p.Target.Abilities.ControlTokens {
		return sees, nil
	}
	for _, t := range controlTries() {
		if held, err := p.holds(ctx, t); !held {
			p.fixes["control_tokens"] = true
			return sees, err
		}
	}
	return sees, nil
}

func (p *Probe) checkEdge(ctx context.Context, e edge) error {
	for i, t := range e.tries {
		held, err := p.holds(ctx, t)
		if held && i > 0 {
			p.fixes[e.field] = t.value
		}
		if held || err != nil {
			return err
		}
	}
	if len(e.tries) == 0 {
		return nil
	}
	return fmt.Errorf("no value of %s worked, so the failures may have another cause", e.field)
}

func (p *Probe) holds(ctx context.Context, t try) (bool, error) {
	r, err := p.send(ctx, t.sample())
	if err != nil {
		return false, fmt.Errorf("sending %s: %w", t.what, err)
	}
	failure := r.refusal
	if counted := r.tokens - p.baseline; failure == "" && t.least > 0 && counted < t.least {
		failure = fmt.Sprintf("it was accepted, but the server counted only %d tokens for it", counted)
	}
	p.Report(Result{t.what, failure})
	return failure == "", nil
}

func (p *Probe) send(ctx context.Context, s sample) (reply, error) {
	messages, err := s.messages(ctx, p.Target.Dialect, p.Target.Abilities.Citations)
	if err != nil {
		return reply{}, err
	}
	path, body := envelope(p.Target, messages, p.contextTokens())
	r, err := p.Endpoint.post(ctx, p.Target, path, body)
	if r.doubtful {
		return p.Endpoint.post(ctx, p.Target, path, body)
	}
	return r, err
}
