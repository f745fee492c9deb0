// Package ocr reads the text in a picture with Tesseract.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/attache/attache/internal/engine"
	"github.com/attache/attache/pkg/media"
)

const program = "tesseract"

// Tesseract runs one process for each picture, which is quicker than its own threads.
type Tesseract struct {
	languages string
	slots     chan struct{}

	mu sync.Mutex
	// data is the folder of the language files, once it has been found.
	data string
}

// New returns a Tesseract for some languages, such as "eng+deu", that reads up to atOnce
// pictures at a time.
func New(languages string, atOnce int) *Tesseract {
	return &Tesseract{languages: languages, slots: make(chan struct{}, atOnce)}
}

// Check returns the folder of the language files, or what is missing. Tesseract
// itself would carry on without a language, and misread its words.
func (t *Tesseract) Check(ctx context.Context) (data string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.data != "" {
		return t.data, nil
	}
	// This run may read any folder: it gets no user's file, and its data folder is not known yet.
	ask := engine.Command{Program: program, Args: []string{"--list-langs"}, Data: []string{"/"}, CPU: 5 * time.Second}
	if prefix := os.Getenv("TESSDATA_PREFIX"); prefix != "" {
		ask.Env = []string{"TESSDATA_PREFIX=" + prefix}
	}
	out, err := ask.Output(ctx, 1<<16)
	if err != nil {
		return "", err
	}
	// List of available languages in "/usr/share/tessdata/" (2):
	parts := strings.Split(string(out), `"`)
	if len(parts) != 3 {
		return "", fmt.Errorf("%s does not say where its languages are; version 5 is needed", program)
	}
	for language := range strings.SplitSeq(t.languages, "+") {
		if !slices.Contains(strings.Fields(parts[2]), language) {
			return "", fmt.Errorf("%s has no %s.traineddata, which ocr_languages needs", parts[1], language)
		}
	}
	t.data = parts[1]
	return t.data, nil
}

// Tesseract's page segmentation modes.
const (
	asPage   = "3"
	asLabels = "11"
)

// run gives Tesseract only pixels, so none of its decoders meets a user's file.
func (t *Tesseract) run(ctx context.Context, sheet *image.Gray, division string) ([]line, error) {
	data, err := t.Check(ctx)
	if err != nil {
		return nil, err
	}
	size := sheet.Rect.Size()
	header := fmt.Sprintf("P5 %d %d 255\n", size.X, size.Y)
	out, err := engine.Command{
		Program: program,
		Args: []string{
			"stdin", "stdout", "--tessdata-dir", data, "-l", t.languages, "--oem", "1", "--psm", division, "--dpi", "250",
			// The letters are known to be dark.
			"-c", "tessedit_do_invert=0", "-c", "tessedit_create_hocr=1",
		},
		Env:   []string{"OMP_THREAD_LIMIT=1"},
		Stdin: io.MultiReader(strings.NewReader(header), bytes.NewReader(sheet.Pix[:size.X*size.Y])),
		Data:  []string{data},
	}.Output(ctx, 32<<20)
	if errors.Is(err, engine.ErrTooSlow) {
		return nil, media.Refuse(media.TooLarge, "OCR takes too much time on it")
	} else if err != nil {
		return nil, err
	}
	return parseHOCR(out)
}
