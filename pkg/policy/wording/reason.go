// Package wording holds every sentence that a plan addresses to a model or a
// person. Whatever comes from a file or a model is made safe here.
package wording

import (
	"fmt"
	"strconv"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/wire"
)

// Reason says why a file is not sent in a better form. Behaviour depends on
// its code alone. The zero value is no reason.
type Reason struct {
	Code wire.ReasonCode
	// Clause can follow "because".
	Clause string
}

// The reasons whose words never vary.
var (
	NoRoom   = Reason{wire.ReasonNoRoom, "this request has run out of room"}
	TextOnly = Reason{wire.ReasonTextOnly, "this request is limited to text"}
	AsAsked  = Reason{wire.ReasonAsAsked, "that is what was asked for"}
	LongFile = Reason{wire.ReasonLongFile, "the file is long"}
	OnDemand = Reason{wire.ReasonOnDemand, "files are read on demand"}

	Missing = Reason{wire.ReasonMissing, "it was deleted, has expired or does not exist"}
	Lost    = Reason{wire.ReasonMissing, "it is no longer stored"}

	SwitchedOff = Reason{wire.ReasonUnavailable, "attachments are switched off"}
	NotUploaded = Reason{wire.ReasonUnavailable, "its upload has not finished"}
	DailyLimit  = Reason{wire.ReasonUnavailable, "this user's daily limit on reading scans and recordings is reached, until midnight UTC"}
	Overdue     = Reason{wire.ReasonUnavailable, "the service has not managed to prepare it yet"}

	UnknownType    = Reason{wire.ReasonUnreadable, "files of this type cannot be read"}
	NotPrepared    = Reason{wire.ReasonUnreadable, "it could not be prepared"}
	NoText         = Reason{wire.ReasonUnreadable, "it has no readable text"}
	UncountedPages = Reason{wire.ReasonUnreadable, "its pages could not be counted"}
	OnlyAsImage    = Reason{wire.ReasonBadRead, `there is no text there; ask for its pages with "as":"image"`}

	Encrypted       = Reason{wire.ReasonNotTaken, "it is encrypted, which providers refuse"}
	NoCitations     = Reason{wire.ReasonNotTaken, "this model sees a PDF's pages only with citations, which are off"}
	UnevenCitations = Reason{wire.ReasonNotTaken, "this model and its fallbacks take PDFs in different ways"}

	Located         = Reason{wire.ReasonOverLimit, "it records a location, and is too large to send here with that removed"}
	NoImagesAllowed = Reason{wire.ReasonOverLimit, "this request allows no images"}
	NoPDFsAllowed   = Reason{wire.ReasonOverLimit, "this request allows no PDFs"}
	OneImage        = Reason{wire.ReasonOverLimit, "this model takes one image at most"}
	FewPageImages   = Reason{wire.ReasonOverLimit, "no more page images can be sent at once"}
	TooLongForWhole = Reason{wire.ReasonOverLimit, "all of it would not fit this request"}
	LongestRead     = Reason{wire.ReasonOverLimit, "that is the most that one read returns"}
)

// LongestSent is for the operator's limit on a text.
func LongestSent(chars int) Reason {
	return Reason{wire.ReasonOverLimit, "no more than " + Count(chars, "character") + " of a file are sent"}
}

// Rejected is for a file that was refused.
func Rejected(r *media.Refusal) Reason { return Reason{wire.ReasonRejected, clause(r.Cause)} }

// Failed is for a task that was refused.
func Failed(r *media.Refusal) Reason {
	switch r.Code {
	case media.OutOfRange:
		return Reason{wire.ReasonBadRead, clause(r.Cause)}
	case media.UploadMissing:
		return Lost
	}
	return Reason{wire.ReasonUnreadable, clause(r.Cause)}
}

// Unseen is for a PDF with no text, given why it cannot go as images.
func Unseen(images Reason) Reason {
	return Reason{images.Code, NoText.Clause + ", and " + images.Clause}
}

// Model starts a reason about what the model does not take. There are several
// starts, so that a reason never claims more than is known.
type Model string

// The ways to speak of a model.
const (
	KnownModel    Model = "this model does not take "
	UnknownModel  Model = "this model is not known to take "
	WithFallbacks Model = "this model or one of its fallbacks is not known to take "
)

// TakesNo is for a sort of media, such as "images".
func (m Model) TakesNo(what string) Reason { return Reason{wire.ReasonNotTaken, string(m) + what} }

// TakesOnly is for a format or a codec, when others are taken.
func (m Model) TakesOnly(what, in, only string) Reason {
	return m.TakesNo(what + " in " + in + ", only " + only)
}

// TooManyBytes is for a limit on one image or PDF.
func TooManyBytes(limit int64, noun string) Reason {
	return Reason{wire.ReasonOverLimit, "it is over the limit of " + media.FormatSize(limit) + " for one " + noun}
}

// TooManyPixels is for the limit on an image's edge.
func TooManyPixels(limit int64) Reason {
	return Reason{wire.ReasonOverLimit, fmt.Sprintf("it is over the limit of %d pixels for one image", limit)}
}

// OverLimit is for a form that would break a request's limit all by itself.
func OverLimit(room *fit.Room, r fit.Resource) Reason {
	return Reason{wire.ReasonOverLimit, "it is over this request's limit of " + limit(room, r)}
}

// TheLimit names, to the caller, the limit that made a file go in a lesser form.
func TheLimit(room *fit.Room, r fit.Resource) Loss {
	return Loss{Code: wire.ReasonNoRoom, Sentence: "The limit is " + limit(room, r) + ".", Accepted: true}
}

func limit(room *fit.Room, r fit.Resource) string {
	switch r {
	case fit.LargeImages:
		return strconv.FormatInt(room.ManyImages, 10) + " images when any is large"
	case fit.DocumentBytes:
		return media.FormatSize(room.Most[r]) + " of PDFs"
	case fit.RequestBytes:
		return media.FormatSize(room.Most[r]) + " of encoded attachments"
	case fit.TextBytes:
		return media.FormatSize(room.Most[r]) + " of text"
	}
	nouns := [...][2]string{
		fit.Documents:          {"PDF", "PDFs"},
		fit.Images:             {"image", "images"},
		fit.ImagesAndDocuments: {"image or PDF", "images and PDFs"},
		fit.Pages:              {"PDF page", "PDF pages"},
		fit.ImagesAndPages:     {"image or PDF page", "images and PDF pages"},
		fit.AudioFiles:         {"recording", "recordings"},
		fit.VideoFiles:         {"video", "videos"},
		fit.AudioSeconds:       {"second of audio", "seconds of audio"},
		fit.VideoSeconds:       {"second of video", "seconds of video"},
		fit.Tokens:             {"token for attachments", "tokens for attachments"},
	}
	if room.Most[r] == 1 {
		return "1 " + nouns[r][0]
	}
	return strconv.FormatInt(room.Most[r], 10) + " " + nouns[r][1]
}
