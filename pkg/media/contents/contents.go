// Package contents takes members and figures out of what a reader has read: those that
// are prepared at upload, or a single one that a model asks for.
package contents

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/detect"
)

// Item is a member or a figure that is yet to be prepared.
type Item struct {
	media.Inner
	// Data is nil if there is a Refusal.
	Data    []byte `json:"-"`
	Archive bool
	// Wordless says that no reader finds text in its type.
	Wordless bool
}

// Room is how much more may be prepared at upload.
type Room struct {
	Members, Figures int
	Bytes            int64
}

// Take unpacks the first figures, and the first members that could be sent, as
// far as there is room. It reports false if it had to stop before that.
func Take(file media.Prepared, room Room, deadline time.Time) (items []Item, finished bool) {
	for n := 1; n <= min(len(file.Figures), room.Figures) && room.Bytes > 0; n++ {
		item, err := figure(file, n)
		if err != nil || time.Now().After(deadline) {
			return items, false
		}
		items = append(items, item)
		room.Bytes -= int64(len(item.Data))
	}
	for _, m := range file.Members {
		if room.Members <= 0 || m.ListedOnly || m.Size > room.Bytes {
			continue
		}
		item, err := read(media.Inner{Path: m.Path}, m.Size, m.Read)
		if err != nil || time.Now().After(deadline) {
			return items, false
		}
		room.Bytes -= int64(len(item.Data))
		t, _ := detect.Type(bytes.NewReader(item.Data), int64(len(item.Data))) // preparing it will give any refusal
		if item.Refusal != nil || len(item.Data) > 0 && !t.Opaque {
			item.Archive, item.Wordless = t.IsArchive(), t.IsWordless()
			items = append(items, item)
			room.Members--
		}
	}
	return items, true
}

func figure(file media.Prepared, n int) (Item, error) {
	inner := media.Inner{Figure: n}
	opening := strings.TrimSuffix(media.FigureMark(n, ""), "]")
	first := len(file.Text)
	for _, mark := range []string{opening + "]", opening + ":"} {
		if at := bytes.Index(file.Text[:first], []byte(mark)); at >= 0 {
			first, inner.Line = at, 1+bytes.Count(file.Text[:at], []byte("\n"))
		}
	}
	return read(inner, 0, file.Figures[n-1].Read)
}

// read returns an error only for a failure that is not the item's fault.
func read(inner media.Inner, size int64, unpack func() ([]byte, error)) (item Item, err error) {
	item.Inner = inner
	item.Original.Size = size
	defer func() {
		if recover() != nil { // a decompressor's panic must spoil no other item
			item.Refusal = media.Refuse(media.Corrupt, "the file seems to be damaged")
		}
	}()
	data, err := unpack()
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		item.Refusal = refusal
		return item, nil
	}
	item.Data, item.Original.Size = data, int64(len(data))
	return item, err
}
