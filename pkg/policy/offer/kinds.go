package offer

import (
	"cmp"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
)

// builderFor gives the code that offers the views of a kind of file.
func builderFor(kind media.Kind) func(*list) {
	switch kind {
	case media.KindImage:
		return offerImage
	case media.KindPDF:
		return offerPDF
	case media.KindOffice, media.KindText:
		return func(l *list) { offerText(l, nil) }
	case media.KindOther:
		return offerOther
	case media.KindAudio:
		return func(l *list) { offerRecording(l, dialect.Audio) }
	case media.KindVideo:
		return func(l *list) { offerRecording(l, dialect.Video) }
	}
	return func(l *list) { l.ruleOut(wording.UnknownType) }
}

// offerOther offers an archive's listing, or the text that a converter extracted.
func offerOther(l *list) {
	if l.Facts.Text == nil {
		l.ruleOut(wording.UnknownType)
		return
	}
	offerText(l, nil)
}

func (f *File) isPlainText() bool { return f.Facts.Kind == media.KindText }

// isListing reports whether the file's own text only lists its members.
func (f *File) isListing() bool { return f.Facts.Kind == media.KindOther && f.Facts.Members > 0 }

// Kind is "other" for a file that cannot be had.
func (f *File) Kind() media.Kind { return cmp.Or(f.Facts.Kind, media.KindOther) }

func (f *File) isImage() bool { return f.Facts.Kind == media.KindImage }

func (f *File) isVideo() bool { return f.Facts.Kind == media.KindVideo }

func (f *File) isPDF() bool { return f.Facts.Kind == media.KindPDF }

// GoesAsUploaded reports whether a provider may be sent the file's own bytes.
func (f *File) GoesAsUploaded() bool { return f.isPDF() || isRecording(f.Facts.Kind) }

func isRecording(kind media.Kind) bool { return kind == media.KindAudio || kind == media.KindVideo }

// isOpaque reports whether nothing is known of the file's content.
func (f *File) isOpaque() bool { return f.Kind() == media.KindOther && f.Facts.Text == nil }

// Largest is the size above which a file of a kind could only be a note.
func (r *Request) Largest(kind media.Kind) int64 {
	switch {
	case !isRecording(kind) || r.uploads() || r.env.Does(media.FormSound):
		return profile.Unlimited
	case r.env.Does(media.FormTranscript):
		return max(r.inlineBytes(), media.LargestTranscribable)
	}
	return r.inlineBytes()
}

// inlineBytes is the largest recording that the request could hold.
func (r *Request) inlineBytes() int64 {
	const labelRoom = 4 << 10
	return (r.Most[fit.RequestBytes] - labelRoom) / 4 * 3
}

// Specimen is the smallest and plainest file of a type.
func (env Env) Specimen(typ media.Type) File {
	object := media.Object{Size: 1, Width: 1, Height: 1}
	if typ.Opaque && !env.Converter {
		return File{Original: object, Facts: media.Other(typ)}
	}
	return File{Original: object, Facts: media.Facts{
		Kind: typ.Kind, MIME: typ.MIME, Width: 1, Height: 1, Pages: 1, Seconds: 1,
		Model: &object, Text: &media.Text{Whole: object, Lines: 1, Sent: media.Passage{Object: object}},
	}}
}
