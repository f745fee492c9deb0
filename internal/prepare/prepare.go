// Package prepare takes a file from its bytes to its facts and renditions: it
// detects the type, applies the limits, and runs the type's reader, all in a
// sandbox. It is the only package that links every reader.
package prepare

import (
	"context"
	"io"
	"log/slog"
	"time"

	"github.com/attache/attache/internal/machine"
	"github.com/attache/attache/internal/sandbox"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/contents"
)

// memoryCap is what one file may take.
const memoryCap = 2 << 30

// timeCap grows with the file, since a HEIC of 200 megapixels has 33 MB and
// needs 20 s.
func timeCap(size int64) time.Duration {
	return machine.Stretch(time.Duration(20+min(size/1_000_000, 70)) * time.Second)
}

// Options configure a Sandbox.
type Options struct {
	Limits media.Limits
	// Children is how many files are worked on at once.
	Children int
	// CacheDir keeps compiled WebAssembly. It may be read-only, or "" for none.
	CacheDir string
	// ConverterURL, if set, is a server that is sent the files that have no reader.
	ConverterURL string
	// Log, if set, is told why a file ended its child.
	Log *slog.Logger
}

// Sandbox prepares and renders files. It returns sidecars keyed by their SHA-256, and
// leaves out a sidecar that equals the input.
type Sandbox struct {
	options Options
	pool    *sandbox.Pool
}

// New starts no child yet.
func New(o Options) *Sandbox {
	return &Sandbox{o, sandbox.NewPool(sandbox.Options{Children: o.Children, Memory: memoryCap, Timeout: timeCap, Args: []string{o.CacheDir}})}
}

// Warm starts a child and fills the cache, which spares the first page image
// several seconds.
func (s *Sandbox) Warm(ctx context.Context) error {
	_, err := s.newRun(0).ask(ctx, request{Step: stepWarm}, io.NewSectionReader(nil, 0, 0))
	return err
}

// Close ends the children.
func (s *Sandbox) Close() { s.pool.Close() }

// Prepare finds a file's facts and makes its sidecars. The encoding is that of its
// text, if the caller knows it. The error is a *media.Refusal if the file is at fault,
// and any other error is worth another try.
func (s *Sandbox) Prepare(ctx context.Context, original *io.SectionReader, encoding string) (media.Facts, map[string][]byte, error) {
	run := s.newRun(original.Size())
	facts, err := run.prepareUpload(ctx, request{Encoding: encoding}, original)
	return facts, run.sidecars, err
}

// Render makes a rendition from a text, for an excerpt or a search, or else from an
// original. A rendition that can never be made is an outcome, not an error.
func (s *Sandbox) Render(ctx context.Context, source *io.SectionReader, facts media.Facts, r media.Rendition) (media.Rendered, map[string][]byte, error) {
	run := s.newRun(source.Size())
	job := request{Step: stepRender, Rendition: r, Admitted: true, Paged: facts.Paged()}
	if r.Of != (media.Source{}) {
		job.Paged = r.Of.Paged
	}
	var answer reply
	var err error
	switch r.Form {
	case media.FormFacts:
		if !facts.Warns(media.WarnEncodingGuessed) {
			job.Encoding = facts.Encoding
		}
		answer.Facts, err = run.prepareUpload(ctx, job, source)
		answer.Rendered.Facts = &answer.Facts
	case media.FormInner:
		// The source is inside the file. Its exact depth is not stored.
		if r.Of != (media.Source{}) {
			job.Depth = contents.Depth{Containers: 1, Archives: 1}
		}
		answer.Rendered.Inner = new(media.Inner)
		*answer.Rendered.Inner, err = run.find(ctx, job, source)
	case media.FormTables, media.FormSQL:
		job.Step = stepQuery
		answer, err = run.ask(ctx, job, source)
	case media.FormCollection:
		answer.Rendered.Collection, err = run.collect(ctx, job, source)
	case media.FormExcerpt, media.FormSearch:
		job.Step = stepExcerpt
		fallthrough
	default:
		answer, err = run.ask(ctx, job, source)
	}
	if refusal := verdict(err); refusal != nil {
		return media.Rendered{Refusal: refusal}, nil, nil
	}
	return answer.Rendered, run.sidecars, err
}
