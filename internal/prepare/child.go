package prepare

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/attache/attache/internal/engine"
	"github.com/attache/attache/internal/sandbox"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/contents"
	"github.com/attache/attache/pkg/media/detect"
	"github.com/attache/attache/pkg/media/excerpt"
	"github.com/attache/attache/pkg/media/pdf"
	"github.com/attache/attache/pkg/media/picture"
	"github.com/attache/attache/pkg/media/wasm"
)

const (
	// smallFile is the largest file that is loaded before its type is known. For
	// such a file, one request to the parent costs less than detection's several.
	smallFile = 1 << 20
	// largestRead is the largest file that a reader is given whole.
	largestRead = 128 << 20
	// largestCopied is the largest file of which a patched copy is stored.
	largestCopied = 100_000_000
)

// ServeIfChild must be the first call in the main or TestMain of a binary that
// uses a Sandbox or an engine, whose children are that same binary. In a child
// it never returns.
func ServeIfChild() {
	engine.LaunchIfChild()
	sandbox.ServeIfChild(func(args []string) sandbox.Handler {
		wasm.UseCache(args[0])
		return func(request []byte, input *io.SectionReader) ([][]byte, error) {
			return (&decoding{file: file{SectionReader: input}, cacheDir: args[0]}).handle(request)
		}
	})
}

// FillCache compiles every decoder that is WebAssembly into dir.
func FillCache(dir string) error { return wasm.Warm(dir, picture.Precompile, pdf.Precompile) }

// decoding is one job in the child.
type decoding struct {
	request
	reply
	file     file
	cacheDir string
	blobs    [][]byte
	// cpuBefore is what the child had used when the job began.
	cpuBefore time.Duration
}

// errStarved keeps a busy machine from cutting a sound file short for good.
var errStarved = errors.New("the reader ran out of time while it waited for a core")

// starved reports whether a deadline that stood for so much work came well
// before the job had done it.
func (d *decoding) starved(work time.Duration) bool { return sandbox.CPUTime()-d.cpuBefore < work*3/4 }

// handle lets a decoder's panic end the child, which the parent reports.
func (d *decoding) handle(encoded []byte) ([][]byte, error) {
	if err := json.Unmarshal(encoded, &d.request); err != nil {
		return nil, err
	}
	d.file.encoding, d.file.limits, d.file.readingTime = d.Encoding, d.Limits, d.ReadingTime
	d.Left, d.cpuBefore = d.Allowance, sandbox.CPUTime()
	err := d.run()
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		d.reply, d.blobs = reply{Refusal: refusal}, nil
	} else if err != nil {
		return nil, err
	}
	for _, item := range d.Items {
		d.blobs = append(d.blobs, item.Data)
	}
	d.CPUTime = sandbox.CPUTime() - d.cpuBefore
	head, err := json.Marshal(d.reply)
	if a := d.Rendered.Answer; err == nil && a != nil && a.Stopped {
		err = sandbox.ErrSpent
	}
	return append([][]byte{head}, d.blobs...), err
}

func (d *decoding) run() error {
	switch d.Step {
	case stepWarm:
		return FillCache(d.cacheDir)
	case stepExcerpt:
		return d.excerpt()
	case stepQuery:
		return d.query()
	case stepDescribe:
		err := d.load()
		d.Facts.Text = d.keepText(d.file.data, false)
		return err
	}
	r, err := d.open()
	switch {
	case err != nil:
		return err
	case d.Step == stepRender && d.Rendition.Form == media.FormBookmarks:
		return d.bookmarks()
	case d.Step == stepRender:
		return d.render(r)
	case d.Step == stepPrepare:
		return d.complete(r.prepare(d.file))
	case d.Step == stepFind:
		return d.find(r.prepare(d.file))
	case d.Step == stepSalvage && r.salvage != nil:
		return d.complete(r.salvage(d.file))
	}
	return media.Refuse(media.UnsupportedMedia, "nothing can be made of the file")
}

// open finds the reader for the input's type, and loads the input if need be.
func (d *decoding) open() (r reader, err error) {
	if d.file.Size() <= smallFile {
		if err := d.load(); err != nil {
			return r, err
		}
	}
	if d.file.Type, err = detect.Type(d.file, d.file.Size()); err != nil {
		return r, err
	}
	// Some encodings cannot be told from binary data.
	if d.Encoding != "" && d.file.MIME == media.Binary {
		d.file.Type = media.TypeOf(media.PlainText)
	}
	if d.Picture && !d.file.IsImage() {
		return r, media.Refuse(media.UnsupportedEncoding, "the picture is a drawing, or in another format that cannot be shown")
	}
	if err := d.Depth.Admit(d.file.Type); err != nil {
		return r, err
	}
	d.Inside = d.Depth.Inside(d.file.Type)
	// Of the files that are read whole, only an archive may be allowed to be larger
	// than largestRead. It is then only described.
	d.file.Opaque = d.file.Opaque || d.file.IsArchive() && d.file.Size() > largestRead
	// A reader that streams costs little, and may correct the kind: only its
	// tracks tell a recording from a video.
	if r, err = readerFor(d.file.Type); err != nil || r.streams {
		return r, err
	}
	if err := d.admit(d.file.Kind); err != nil {
		return r, err
	}
	return r, d.load()
}

func (d *decoding) admit(kind media.Kind) error {
	if refusal := d.Limits.Admit(kind, d.file.Size()); refusal != nil && !d.Admitted {
		return refusal
	}
	return nil
}

// load brings the whole input into memory, unless it is there already.
func (d *decoding) load() (err error) {
	if d.file.data == nil {
		d.file.data, err = sandbox.ReadAll(d.file.SectionReader)
		d.file.SectionReader = inMemory(d.file.data)
	}
	return err
}

// complete turns a reader's result into facts and sidecars.
func (d *decoding) complete(prepared media.Prepared, err error) error {
	if err != nil {
		return err
	}
	d.Facts = prepared.Facts
	t := media.TypeOf(cmp.Or(d.Facts.MIME, d.file.MIME))
	d.Facts.Recipe, d.Facts.Kind, d.Facts.MIME = media.Recipe, t.Kind, t.MIME
	if d.Opaque = t.Opaque; t.Opaque || t.IsArchive() {
		d.Facts.Description = t.Description
	}
	if err := d.admit(t.Kind); err != nil {
		return err
	}
	if d.Left, err = d.Allowance.Spend(prepared.Members); err != nil {
		return err
	}
	// Reading and unpacking together end before timeCap does.
	items, finished := contents.Take(prepared, d.Room, time.Now().Add(d.ReadingTime/2))
	if d.Facts.OutOfTime && d.starved(media.ReadingTime) || !finished && d.starved(media.ReadingTime/2) {
		return errStarved
	}
	d.Items, d.Facts.OutOfTime = items, d.Facts.OutOfTime || !finished
	d.Facts.Members, d.Facts.Figures = len(prepared.Members), len(prepared.Figures)
	if prepared.Model != nil {
		d.Facts.Model = new(d.keepImage(*prepared.Model))
	}
	if prepared.Thumbnail != nil && d.Depth == (contents.Depth{}) && !d.Picture {
		d.Facts.Thumbnail = new(d.keepImage(*prepared.Thumbnail))
	}
	d.Facts.Text = d.keepText(prepared.Text, d.Facts.Paged())
	d.Facts.Source = d.keepText(prepared.Source, false)
	return d.keepSendable(prepared.Sendable, prepared.Patches)
}

// find unpacks the member that the rendition names, or else its figure.
func (d *decoding) find(prepared media.Prepared, err error) error {
	if err != nil {
		return err
	}
	if d.Left, err = d.Allowance.Spend(prepared.Members); err != nil {
		return err
	}
	d.Items = make([]contents.Item, 1)
	if d.Rendition.Member != "" {
		d.Items[0], d.Rest, err = contents.Member(prepared, d.Rendition.Member)
	} else {
		d.Items[0], err = contents.Figure(prepared, d.Rendition.Figure)
	}
	return err
}

func (d *decoding) keepSendable(sendable []byte, patches []media.Patch) error {
	if len(patches) > 0 && d.file.Size() > largestCopied {
		list, err := json.Marshal(patches)
		d.Facts.Patches = new(d.keep(media.NewObject(list, "application/json"), list))
		return err
	}
	if len(patches) > 0 {
		sendable = make([]byte, d.file.Size())
		if _, err := io.ReadFull(media.Patched(io.NewSectionReader(d.file.Outer()), patches), sendable); err != nil {
			return err
		}
	}
	if sendable != nil {
		d.Facts.Sendable = new(d.keep(media.NewObject(sendable, d.Facts.MIME), sendable))
	}
	return nil
}

func (d *decoding) excerpt() error {
	if err := d.load(); err != nil {
		return err
	}
	if d.Rendition.Form == media.FormSearch {
		ranking, err := excerpt.Search(d.file.data, d.Paged, d.Rendition)
		d.Rendered.Ranking = &ranking
		return err
	}
	passage, cut, err := excerpt.Cut(d.file.data, d.Paged, d.Rendition)
	d.keepPassage(passage, cut)
	return err
}

func (d *decoding) bookmarks() error {
	entries, err := pdf.Bookmarks(d.file.data)
	if pages := d.Rendition.Pages; pages.Len() > 0 {
		entries = slices.DeleteFunc(entries, func(e media.Entry) bool { return e.Page < pages.First || e.Page > pages.Last })
	}
	d.keepPassage(excerpt.Outline(entries, d.Rendition))
	return err
}

func (d *decoding) keepPassage(p media.Passage, data []byte) {
	d.keep(p.Object, data)
	d.Rendered.Passage = &p
}

func (d *decoding) render(r reader) error {
	render := r.render[d.Rendition.Form]
	if render == nil {
		return fmt.Errorf("the reader of %s has no form %s", d.file.MIME, d.Rendition.Form)
	}
	images, err := render(d.file, d.Rendition)
	for _, image := range images {
		d.Rendered.Objects = append(d.Rendered.Objects, d.keepImage(image))
	}
	return err
}

func (d *decoding) keepText(text []byte, paged bool) *media.Text {
	if text == nil {
		return nil
	}
	described, objects := excerpt.Objects(text, paged)
	for sha, data := range objects {
		d.keep(media.Object{SHA256: sha}, data)
	}
	return &described
}

func (d *decoding) keepImage(image media.Image) media.Object {
	object := media.NewObject(image.Data, image.MIME)
	object.Width, object.Height = image.Width, image.Height
	return d.keep(object, image.Data)
}

// keep adds an object to the reply, unless it equals the input, which is already
// stored.
func (d *decoding) keep(object media.Object, data []byte) media.Object {
	if !bytes.Equal(data, d.file.data) && !slices.Contains(d.Hashes, object.SHA256) {
		d.Hashes, d.blobs = append(d.Hashes, object.SHA256), append(d.blobs, data)
	}
	return object
}
