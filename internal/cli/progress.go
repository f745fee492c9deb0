package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/attache/attache/pkg/media"
)

// progressBars shows a line for each upload under way, and leaves nothing
// behind. It writes only to a terminal.
type progressBars struct {
	mu      sync.Mutex
	w       io.Writer
	bars    []*progressBar
	lines   int // on the screen now
	drawnAt time.Time
}

type progressBar struct {
	group       *progressBars
	name        string
	sent, total int64
}

func newProgressBars(w io.Writer) *progressBars {
	if !isTerminal(w) {
		w = io.Discard
	}
	return &progressBars{w: w}
}

func (p *progressBars) add(name string) *progressBar {
	p.mu.Lock()
	defer p.mu.Unlock()
	bar := &progressBar{group: p, name: name}
	p.bars = append(p.bars, bar)
	p.draw()
	return bar
}

func (b *progressBar) set(sent, total int64) {
	p := b.group
	p.mu.Lock()
	defer p.mu.Unlock()
	b.sent, b.total = sent, total
	if sent == total || time.Since(p.drawnAt) > 80*time.Millisecond {
		p.draw()
	}
}

func (b *progressBar) remove() {
	p := b.group
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bars = slices.DeleteFunc(p.bars, func(other *progressBar) bool { return other == b })
	p.draw()
}

func (p *progressBars) draw() {
	const (
		lineUp     = "\x1b[A"
		eraseBelow = "\x1b[J"
		wrapOff    = "\x1b[?7l" // a wrapped line would upset the count
		wrapOn     = "\x1b[?7h"
	)
	var screen strings.Builder
	for _, bar := range p.bars {
		fmt.Fprintln(&screen, bar)
	}
	fmt.Fprint(p.w, strings.Repeat(lineUp, p.lines)+eraseBelow+wrapOff+screen.String()+wrapOn)
	p.lines, p.drawnAt = len(p.bars), time.Now()
}

func (b *progressBar) String() string {
	const width = 24
	done, state := 0, "reading"
	if b.total > 0 {
		done, state = int(width*b.sent/b.total), media.FormatSize(b.sent)+" of "+media.FormatSize(b.total)
	}
	if done == width {
		state = "preparing"
	}
	return fmt.Sprintf("%s%s  %-20s  %s", strings.Repeat("█", done), strings.Repeat("░", width-done), state, safeLine(b.name))
}
