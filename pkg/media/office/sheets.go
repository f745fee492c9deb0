package office

import (
	"errors"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/archive"
)

// Sheets reads the values of a workbook's cells: all of them or none, since a
// partial sum would mislead. A fault of the file is returned as a
// [*media.Refusal].
func Sheets(data []byte, mime string) ([]*media.Sheet, error) {
	// The sandbox limits the processor's time. A deadline by the clock would blame
	// the file for a busy machine.
	const patience = time.Hour
	w, err := read(data, mime, time.Now().Add(patience), func(onFull func()) *markdown.Writer {
		w := markdown.NewWriter(maxTextBytes, onFull)
		w.KeepValues()
		return w
	})
	switch {
	case errors.Is(err, errTooLong), errors.Is(err, archive.ErrDeadline), err == nil && w.Full():
		return nil, media.Refuse(media.TooLarge, "the workbook has too many cells to query")
	case err != nil:
		return nil, err
	}
	return w.Sheets(), nil
}
