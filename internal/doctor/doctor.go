// Package doctor takes a sample of each kind of file through a running service,
// as a backend would, and says what failed and what to do.
package doctor

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"time"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
	"github.com/attache/attache/samples"
)

// State is how a check ended.
type State string

// Off is no fault: the service has not been given that engine or kind of file.
const (
	OK     State = "ok"
	Off    State = "off"
	Failed State = "FAILED"
)

// Finding is the result of one check.
type Finding struct {
	Name   string
	State  State
	Detail string
	Remedy string
}

// patience is the time allowed for one sample. It is longer than the service's own wait for an engine.
const patience = 2 * time.Minute

// Examine runs the checks as a new user, whom it erases afterwards.
func Examine(ctx context.Context, service *client.Client) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		files := service.For("doctor-" + rand.Text())
		model, err := files.Model(ctx, client.ModelQuery{Name: takesAll})
		if err != nil {
			yield(failure("API", fault{connecting, err}))
			return
		}
		defer erase(ctx, files)
		for _, c := range checks() {
			finding, fatal := c.run(ctx, files, model)
			if ctx.Err() != nil || !yield(finding) || fatal {
				return
			}
		}
	}
}

// erase leaves what it cannot delete to prune, as unsent or unused.
func erase(ctx context.Context, files *client.Client) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_ = files.DeleteUser(ctx)
}

// run also says whether every other check would fail in the same way.
func (c check) run(ctx context.Context, files *client.Client, model wire.Model) (finding Finding, fatal bool) {
	if !slices.ContainsFunc(model.AcceptedMedia, func(m wire.AcceptedMedia) bool { return slices.Contains(m.Extensions, path.Ext(c.sample)) }) &&
		len(model.AcceptedMedia) > 0 {
		return Finding{c.name, Off, "the service takes no " + path.Ext(c.sample) + " file", "Add its kind to the setting kinds."}, false
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	started := time.Now()
	item, f := c.roundTrip(ctx, files)
	switch {
	case f.err != nil:
		_, rejected := errors.AsType[*client.RejectedError](f.err)
		return failure(c.name, f), f.step == uploading && !rejected
	case c.passes(item):
		return Finding{c.name, OK, fmt.Sprintf("%s goes as %s, in %.1f s", c.sample, item.As, time.Since(started).Seconds()), ""}, false
	case c.lacks != nil && c.lacks(item):
		return Finding{c.name, Off, fmt.Sprintf("%s goes as %s", c.sample, item.As), c.toGet}, false
	}
	return Finding{c.name, Failed, fmt.Sprintf("%s goes as %s: %s", c.sample, item.As, item.Reason), seeProcessLog}, false
}

func (c check) roundTrip(ctx context.Context, files *client.Client) (wire.Item, fault) {
	content, err := sample(c.sample)
	if err != nil {
		return wire.Item{}, fault{uploading, err}
	}
	file, err := files.Upload(ctx, c.sample, bytes.NewReader(content), client.UploadOptions{})
	if err != nil {
		return wire.Item{}, fault{uploading, err}
	}
	refs := []wire.Ref{{ID: file.ID}}
	if c.read != nil {
		refs = append(refs, wire.Ref{ID: file.ID, Turn: 2, In: wire.InToolResult, Read: c.read})
	}
	expansion, err := files.Expand(ctx, wire.ExpandRequest{Model: c.model, Conversation: "doctor", Refs: refs})
	if err != nil {
		return wire.Item{}, fault{expanding, err}
	}
	if err = files.Delete(ctx, file.ID); err == nil {
		err = checkGone(ctx, files, file.ID)
	}
	return expansion.Items[len(refs)-1], fault{deleting, err}
}

func checkGone(ctx context.Context, files *client.Client, id string) error {
	_, err := files.Get(ctx, id)
	if err == nil {
		return errors.New("the file is still there")
	}
	if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Code == wire.CodeNotFound {
		return nil
	}
	return err
}

func sample(name string) ([]byte, error) {
	switch name {
	case "photo.jpg":
		return samples.Photo, nil
	case "report.pdf":
		return samples.Report, nil
	}
	return ownSamples.ReadFile("samples/" + name)
}
