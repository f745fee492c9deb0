package offer

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

// File is what is known of one attachment.
type File struct {
	ID, Name string
	Original media.Object
	Facts    media.Facts
	// Contents is what Facts.Contents holds.
	Contents []media.Inner
	// Absence says why the file cannot be had. It makes the file a note, and
	// Name may then be empty.
	Absence wording.Reason

	// asDrawn says that a PDF's text has been replaced by OCR of its pages.
	asDrawn bool
}

// sendable is the file as a provider may have it: without its location.
func (f *File) sendable() media.Object { return *cmp.Or(f.Facts.Sendable, &f.Original) }

// Reference is one reference of a history, resolved to its file.
type Reference struct {
	*Request
	File
	// Title names the file to the model.
	Title string

	InToolResult, BesideToolResult bool

	// Reading says that the model asked for the file: with the arguments in
	// Read, or else with a mistake.
	Reading bool
	Read    Read
	mistake wording.Reason
	place
	// among holds the files of a search of all of them. File is then zero.
	among []File
	// Needs lists the tasks that must end before the reference's forms are known.
	Needs []Task

	// origin tells where the file's text comes from, if an engine made it, and
	// what that left out. originAdvice tells how to get the rest.
	origin       []wording.Loss
	originAdvice string
	allowance    *pictureAllowance
	recognition
	figures figuresInWords
}

// Attach refers to a file as its user attached it.
func (r *Request) Attach(file File) *Reference {
	ref := &Reference{Request: r, File: file, allowance: &pictureAllowance{recognised: r.env.OCRPages, described: r.env.OCRPages, deferred: r.onDemand}}
	ref.Title = wording.Title(file.Name, ref.shownID())
	return ref
}

// ReadUnknown is a read of an id that is not in the conversation.
func (r *Request) ReadUnknown() *Reference {
	return &Reference{Request: r, Reading: true, mistake: wording.UnknownID}
}

// ReadFile refers to a file as the model asked for it.
func (r *Request) ReadFile(file File, args map[string]any) *Reference {
	ref := r.Attach(file)
	if ref.Reading, ref.allowance.deferred = true, false; ref.isSound() {
		ref, args = ref.readInside(args)
	}
	// A search does this for each of its texts, and goes on without one that fails.
	if ref.isSound() && unset(args["search"]) {
		ref.inWordsFor(args)
	}
	if ref.isSound() {
		ref.Read, ref.mistake = parseRead(&ref.File, ref.Title, args)
	}
	return ref
}

// inWordsFor gives a file the text that engines make of it, if a read is about that.
func (ref *Reference) inWordsFor(args map[string]any) {
	ref.recogniseFor(args)
	ref.transcribeFor(args)
}

func (ref *Reference) isSound() bool { return ref.Absence.Code == "" && ref.mistake.Code == "" }

// Content is the same for two references that would send the same thing.
type Content struct {
	original, text string
	read           Read
}

// Content has the text too, since the same bytes can be read in two encodings.
func (ref *Reference) Content() Content {
	c := Content{original: ref.Original.SHA256, read: ref.Read}
	if ref.Facts.Text != nil {
		c.text = ref.Facts.Text.Whole.SHA256
	}
	return c
}

// shownID is the id that the model is shown. It is empty if the model could not read the
// file by that id, and for a member that is sent after its file.
func (ref *Reference) shownID() string {
	if !ref.ReadTool || ref.Absence.Code != "" || ref.member != "" && !ref.Reading {
		return ""
	}
	return ref.ID
}

func (ref *Reference) canStand(block dialect.Block) bool {
	if ref.InToolResult {
		return block == dialect.Text || slices.Contains(ref.Abilities.InToolResult, block)
	}
	return !ref.BesideToolResult || slices.Contains(ref.Abilities.BesideToolResult, block)
}

// ifItCanRead gives advice only to a model that has the read tool.
func (ref *Reference) ifItCanRead(advice string) string {
	if called := ref.Reading && ref.InToolResult; !ref.ReadTool && !called {
		return ""
	}
	return advice
}

func (ref *Reference) call(read Read) string {
	return wording.Call(ref.ID, append(ref.arguments(), read.arguments()...)...)
}

// readOn names the call that gets more, if the model can make it.
func (ref *Reference) readOn(next Read) string {
	return ref.ifItCanRead(wording.ToReadOn(ref.call(next)))
}
