package prepare

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/attache/attache/internal/machine"
	"github.com/attache/attache/internal/sandbox"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/contents"
)

// step is what a child is asked to do with its input.
type step int

const (
	stepPrepare step = iota
	stepSalvage
	stepRender
	stepExcerpt
	stepQuery
	stepFind
	stepDescribe
	stepWarm
)

type request struct {
	Step   step
	Limits media.Limits
	// Admitted says that the accepted kinds and sizes do not apply: a stored file stays
	// readable when those settings change.
	Admitted  bool
	Encoding  string
	Rendition media.Rendition `json:",omitzero"`
	Paged     bool
	// Picture says that the input is a figure, so that it must be an image.
	Picture   bool
	Depth     contents.Depth
	Allowance contents.Allowance
	Room      contents.Room
	// ReadingTime is how long a reader may go on before it returns the part that it has
	// read.
	ReadingTime time.Duration
}

// reply is the first part of the child's answer. The other parts are the
// sidecars that Hashes lists, and then the data of the Items.
type reply struct {
	Facts    media.Facts
	Rendered media.Rendered `json:",omitzero"`
	Refusal  *media.Refusal
	Hashes   []string
	// Opaque says that no reader looked into the file.
	Opaque bool
	// CPUTime is what the job used.
	CPUTime time.Duration

	Items []contents.Item
	// Inside is the depth of the Items, and Left is the allowance after them.
	Inside contents.Depth
	Left   contents.Allowance
	// Rest is the part of a path that lies inside the item that was found.
	Rest string
}

// run is the parent's side of the work on one file.
type run struct {
	*Sandbox
	sidecars  map[string][]byte
	allowance contents.Allowance
	budget    budget
	// cpuTime is what its jobs have used so far.
	cpuTime time.Duration
}

func (s *Sandbox) newRun(size int64) *run {
	return &run{Sandbox: s, sidecars: map[string][]byte{}, allowance: contents.NewAllowance(size), budget: newBudget()}
}

// prepare fails with a *media.Refusal if the input is at fault.
func (r *run) prepare(ctx context.Context, job request, input *io.SectionReader) (reply, error) {
	job.Step = stepPrepare
	answer, err := r.ask(ctx, job, input)
	refusal, died := verdict(err), death(err) != nil
	convertible := r.options.ConverterURL != "" && input.Size() <= largestRead
	if refusal == nil {
		if answer.Opaque && convertible {
			answer.Facts, err = r.convert(ctx, answer.Facts, input)
		}
		return answer, err
	}
	if rare := refusal.Code == media.UnsupportedEncoding; !died && (!rare || !convertible) {
		return reply{}, refusal
	}

	// A document is still of some use without its text, and so is an archive whose
	// members are only listed.
	job.Step, job.Room = stepSalvage, contents.Room{}
	switch answer, err = r.ask(ctx, job, input); {
	case verdict(err) != nil:
		return reply{}, refusal
	case err != nil || answer.Facts.Text != nil:
	case died:
		answer.Facts.Warnings = append(answer.Facts.Warnings,
			media.Warning{Code: media.WarnTextUnreadable, Message: "The text could not be read: " + refusal.Cause + "."})
	default:
		if answer.Facts, err = r.convert(ctx, answer.Facts, input); err == nil && answer.Facts.Text == nil {
			err = refusal
		}
	}
	return answer, err
}

// ask gives a child one job, and collects the sidecars that it made.
func (r *run) ask(ctx context.Context, job request, input *io.SectionReader) (reply, error) {
	job.Limits, job.Allowance, job.ReadingTime = r.options.Limits, r.allowance, machine.Stretch(media.ReadingTime)
	encoded, err := json.Marshal(job)
	if err != nil {
		return reply{}, err
	}
	started := time.Now()
	parts, err := r.pool.Do(ctx, encoded, input)
	if death(err) != nil {
		r.cpuTime += min(time.Since(started), timeCap(input.Size())) // a dead child reports nothing
		if r.options.Log != nil {
			r.options.Log.WarnContext(ctx, "a file ended its decoder", "error", err)
		}
	}
	if err != nil {
		return reply{}, err
	}
	var answer reply
	if len(parts) == 0 || json.Unmarshal(parts[0], &answer) != nil || len(answer.Hashes)+len(answer.Items) != len(parts)-1 {
		return reply{}, errors.New("a decoder's reply is malformed")
	}
	if r.cpuTime += answer.CPUTime; answer.Refusal != nil {
		return reply{}, answer.Refusal
	}
	for i, sha := range answer.Hashes {
		r.sidecars[sha] = parts[i+1]
	}
	for i := range answer.Items {
		answer.Items[i].Data = parts[1+len(answer.Hashes)+i]
	}
	r.allowance = answer.Left
	return answer, nil
}

// verdict returns nil unless the input is to blame for an error.
func verdict(err error) *media.Refusal {
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return refusal
	}
	return death(err)
}

// death explains how an input ended its child, and is nil for any other error.
func death(err error) *media.Refusal {
	switch {
	case errors.Is(err, sandbox.ErrTimeout):
		return media.Refuse(media.TooLarge, "reading the file takes too much time")
	case errors.Is(err, sandbox.ErrMemory):
		return media.Refuse(media.TooLarge, "reading the file takes more than %d GiB of memory", memoryCap>>30)
	case errors.Is(err, sandbox.ErrCrashed):
		return media.Refuse(media.Corrupt, "the file seems to be damaged")
	}
	return nil
}
