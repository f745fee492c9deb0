package prepare

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"path"
	"time"
	"unicode/utf8"

	"github.com/attache/attache/internal/machine"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/contents"
)

// budget limits how many more of an upload's members and figures, at any depth, are
// prepared at once. It covers what a model could be sent without asking, and the rest
// are prepared on demand. Every limit but the deadline depends only on the file's
// bytes.
type budget struct {
	contents.Room
	chars  int
	pixels int64
	// bombs counts down the nested archives that are unpacked only to be refused.
	bombs    int
	deadline time.Time
}

func newBudget() budget {
	return budget{
		Members: 100, Figures: 40, Bytes: 64 << 20,
		chars: media.MaxSentChars, pixels: 400_000_000, bombs: 3, deadline: time.Now().Add(machine.Stretch(30 * time.Second)),
	}
}

func (b *budget) allows(item contents.Item) bool {
	if b.Bytes <= 0 || b.pixels <= 0 {
		return false
	}
	if item.Figure > 0 {
		return b.Figures > 0
	}
	return b.Members > 0 && b.chars > 0 && (b.bombs > 0 || !item.Archive)
}

// prepareUpload is prepare for a whole file, whose contents go in a sidecar.
func (r *run) prepareUpload(ctx context.Context, job request, original *io.SectionReader) (media.Facts, error) {
	facts, inners, err := r.prepareWithContents(ctx, job, original)
	if err != nil || len(inners) == 0 {
		return facts, err
	}
	list, err := json.Marshal(inners)
	facts.Contents = new(r.keep(list, "application/json"))
	return facts, err
}

// prepareWithContents hands a file's members and figures back to the readers, each as
// a job of its own, so that a crash on one of them does not affect the others.
func (r *run) prepareWithContents(ctx context.Context, job request, input *io.SectionReader) (media.Facts, []media.Inner, error) {
	job.Room = r.budget.Room
	answer, err := r.prepare(ctx, job, input)
	if err != nil {
		return media.Facts{}, nil, err
	}
	facts := answer.Facts
	var inners []media.Inner
	for _, item := range answer.Items {
		if !r.budget.allows(item) {
			continue
		}
		if time.Now().After(r.budget.deadline) {
			facts.OutOfTime = true
			break
		}
		inner, err := r.prepareInner(ctx, item, answer.Inside)
		if err != nil {
			return media.Facts{}, nil, err
		}
		inners = append(inners, inner)
		// OutOfTime makes a new upload of the file try again, and not share these facts.
		facts.OutOfTime = facts.OutOfTime || inner.Facts.OutOfTime
		if inner.Figure > 0 && inner.Refusal != nil && !facts.Warns(media.WarnFiguresLeftOut) {
			facts.Warnings = append(facts.Warnings,
				media.Warning{Code: media.WarnFiguresLeftOut, Message: "Some pictures cannot be shown, and are only marked in the text."})
		}
	}
	return facts, inners, nil
}

// prepareInner records a fault of the item in its result, and returns any other error.
func (r *run) prepareInner(ctx context.Context, item contents.Item, depth contents.Depth) (inner media.Inner, err error) {
	inner, isFigure := item.Inner, item.Figure > 0
	if r.budget.Bytes -= int64(len(item.Data)); isFigure {
		r.budget.Figures--
	} else {
		r.budget.Members--
	}
	if inner.Refusal != nil {
		return inner, nil
	}
	// A figure is a part of its document, so the accepted kinds and sizes do not apply
	// to it.
	job := request{Depth: depth, Picture: isFigure, Admitted: isFigure}
	inner.Facts, inner.Contents, err = r.prepareWithContents(ctx, job, inMemory(item.Data))
	if inner.Refusal = verdict(err); inner.Refusal != nil {
		if item.Archive && inner.Refusal.Code == media.TooLarge {
			r.budget.bombs--
		}
		return inner, nil
	}
	inner.Facts = inner.Facts.Named(inner.Path)
	inner.Original = r.keep(item.Data, inner.Facts.MIME)
	r.budget.pixels -= int64(inner.Facts.Width) * int64(inner.Facts.Height)
	if text := inner.Facts.Text; text != nil {
		// A long text is sent in part, and leaves room for others.
		r.budget.chars -= min(utf8.RuneCount(r.sidecars[text.Sent.SHA256]), media.MaxSentChars/3)
	}
	return inner, err
}

// find follows a rendition's path through as many containers as it names, and
// prepares the member or the figure at its end.
func (r *run) find(ctx context.Context, job request, input *io.SectionReader) (media.Inner, error) {
	job.Step = stepFind
	for passed := ""; ; {
		answer, err := r.ask(ctx, job, input)
		if refusal := verdict(err); refusal != nil && passed != "" {
			err = media.Refuse(refusal.Code, "as for its member %.200q, %s", passed, refusal.Cause)
		}
		if err != nil {
			return media.Inner{}, err
		}
		item := answer.Items[0]
		item.Path = path.Join(passed, item.Path)
		job.Rendition.Member = answer.Rest
		if item.Refusal != nil || item.Figure > 0 || answer.Rest == "" && job.Rendition.Figure == 0 {
			return r.prepareInner(ctx, item, answer.Inside)
		}
		passed, input, job.Depth, job.Admitted = item.Path, inMemory(item.Data), answer.Inside, false
	}
}

func (r *run) keep(data []byte, mime string) media.Object {
	object := media.NewObject(data, mime)
	r.sidecars[object.SHA256] = data
	return object
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
