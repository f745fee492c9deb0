package prepare

import (
	"context"
	"io"
	"path"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/contents"
	"github.com/attache/attache/pkg/media/excerpt"
)

// The bounds of a collection, at all depths together.
const (
	collectedMembers = 5000
	collectedBytes   = 128 << 20 // unpacked
	collectedText    = 64 << 20
	// collectingTime is CPU time, so that waiting for a core leaves no member out.
	collectingTime = time.Minute
	// mostWordless bounds the paths that an outcome lists.
	mostWordless = 200
)

// collector gathers the texts of a file's members, the most useful first.
type collector struct {
	*run
	media.Collection
	room  contents.Room
	texts []byte
}

func (r *run) collect(ctx context.Context, job request, original *io.SectionReader) (*media.Collection, error) {
	c := &collector{run: r, room: contents.Room{Members: collectedMembers, Bytes: collectedBytes}}
	job.Room = c.room
	answer, err := r.prepare(ctx, job, original)
	if err == nil {
		err = c.addMembers(ctx, "", answer)
	}
	if clear(r.sidecars); len(c.texts) > 0 {
		c.Object = r.keep(c.texts, media.CollectionMIME)
	}
	return &c.Collection, err
}

func (c *collector) addMembers(ctx context.Context, folder string, container reply) error {
	c.Unread += container.Facts.Members - len(container.Items)
	for _, item := range container.Items {
		c.room.Members, c.room.Bytes = c.room.Members-1, c.room.Bytes-int64(len(item.Data))
	}
	for _, item := range container.Items {
		item.Path = path.Join(folder, item.Path)
		if err := c.addMember(ctx, item, container.Inside); verdict(err) != nil {
			c.Unread++
		} else if err != nil {
			return err
		}
	}
	return nil
}

// addMember fails with a verdict if the member's text cannot be had.
func (c *collector) addMember(ctx context.Context, item contents.Item, depth contents.Depth) error {
	switch {
	case item.Refusal != nil:
		return item.Refusal
	case item.Wordless:
		c.addWordless(item.Path)
		return nil
	case c.cpuTime > collectingTime:
		return media.Refuse(media.TooLarge, "there is no time left for it")
	}
	clear(c.sidecars)
	answer, err := c.prepare(ctx, request{Depth: depth, Room: c.room}, inMemory(item.Data))
	if err != nil {
		return err
	}
	facts := answer.Facts.Named(item.Path)
	if t := facts.Text; t != nil {
		if int64(len(c.texts))+t.Whole.Size > collectedText {
			return media.Refuse(media.TooLarge, "there is no room left for it")
		}
		text, isSidecar := c.sidecars[t.Whole.SHA256]
		if !isSidecar {
			text = item.Data
		}
		c.texts = excerpt.Collect(c.texts, item.Path, facts, text)
	}
	if facts.Warns(media.WarnTextIncomplete) || facts.Warns(media.WarnTextUnreadable) || facts.Warns(media.WarnPagesLeftOut) {
		c.Unread++
	} else if facts.Text == nil || facts.Figures > 0 || len(facts.PagesWithoutText) > 0 {
		c.addWordless(item.Path)
	}
	return c.addMembers(ctx, item.Path, answer)
}

func (c *collector) addWordless(path string) {
	if len(c.Wordless) == mostWordless {
		c.Unread++
		return
	}
	c.Wordless = append(c.Wordless, path)
}
