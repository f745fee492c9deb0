package wording

import (
	"cmp"
	"fmt"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// Both joins two reasons under the code of the first. Either may be zero.
func Both(first, second Reason) Reason {
	if first.Code == "" || second.Code == "" {
		return cmp.Or(first, second)
	}
	return Reason{first.Code, first.Clause + ", and " + second.Clause}
}

// Lacking adds the remedy to why a file is not sent: an engine, such as
// "FFmpeg", that could do some work, such as "convert it".
func Lacking(why Reason, engine, work string) Reason {
	return Both(why, Reason{wire.ReasonUnavailable, "the service needs " + engine + " to " + work + seeDoctor})
}

const seeDoctor = " (see attache doctor)"

// Why an engine gives nothing.
var (
	NoOCR      = Reason{wire.ReasonUnavailable, "the service needs Tesseract for OCR" + seeDoctor}
	EngineBusy = Reason{wire.ReasonUnavailable, "the engine that reads it is slow or down; a later turn will try again"}
)

// FewRecognised is for pictures and pages past the most that OCR reads at once.
func FewRecognised(most int) Reason {
	return Reason{wire.ReasonOverLimit, fmt.Sprintf("OCR reads no more than %d of a file's pages and pictures at once", most)}
}

// NoWords is for some pages, or for a picture if pages is empty.
func NoWords(pages []int) Reason {
	if len(pages) == 0 {
		return Reason{wire.ReasonUnreadable, "OCR found no legible words"}
	}
	return Reason{wire.ReasonUnreadable, "OCR found no legible words on " + PageList(pages)}
}

const mayErr = " by OCR, and may have mistakes and gaps."

// Recognised is for the text of some pages, or of a picture if pages is empty.
func Recognised(pages []int) Loss {
	if len(pages) == 0 {
		return accepted(wire.ReasonRecognised, "Its text was recognised"+mayErr)
	}
	return accepted(wire.ReasonRecognised, "The text of "+PageList(pages)+" was recognised"+mayErr)
}

// UnlistedScans is for the pages after the last scan that a PDF's facts list.
func UnlistedScans(pages media.Range) Loss {
	why := Reason{wire.ReasonOverLimit, fmt.Sprintf("only a PDF's first %d scanned pages are tracked", media.MostListedPages)}
	return because("No text has been recognised on any scan among pages "+pages.String(), why)
}

// Unrecognised is for scanned pages that are in a text only as headings.
func Unrecognised(pages []int, why Reason) Loss {
	return because("No text has been recognised on "+PageList(pages), why)
}

// LinesApart goes with the text of pages that OCR read only because they were asked for.
const LinesApart = `These line numbers are valid only with the same "pages".`

// OnlyWords is for an image that goes as words.
func OnlyWords(why Reason) Loss { return because("The image itself is not included", why) }

// Uncropped is for a crop of an image that goes as words.
func Uncropped() Loss {
	return accepted(wire.ReasonBadRead, "The crop is not applied: these words are for the whole image.")
}

// TextLeftOut is for an image that is only described.
func TextLeftOut(why Reason) Loss {
	return accepted(why.Code, "No text from the image follows, because "+why.Clause+".")
}

// ToBeInWords is for words that an engine has yet to give.
func ToBeInWords(byOCR bool) Loss {
	if byOCR {
		return Loss{Code: wire.ReasonRecognised, Sentence: "The model gets the text that OCR recognises in it, which may have mistakes and gaps."}
	}
	return Loss{Code: wire.ReasonDescribed, Sentence: "The model gets another model's description of it, which may be wrong."}
}

// Description is the coverage of an image that is only described.
const Description = "a description"

// Described is for what a model says of an image.
func Described() Loss {
	return accepted(wire.ReasonDescribed, "Another model wrote its description, which may be wrong.")
}

// Undescribed is for an image whose description failed.
func Undescribed(why Reason) Loss { return because("It has no description", why) }

// NoDescription is Undescribed as the reason of a note. Its code is empty if that
// of why is.
func NoDescription(why Reason) Reason {
	return Reason{why.Code, "it has no description, since " + why.Clause}
}

// FiguresUndescribed is for a document in which the description of a picture failed.
func FiguresUndescribed(why Reason) Loss {
	return because("At least one picture has no description", why)
}

// The origins of a text that is not a file's own.
const (
	ByOCR   = "ocr"
	ByModel = "description"
)

// OriginTags gives the tags around a text that OCR or another model made.
func OriginTags(name, origin string) (open, end string) {
	return "<file name=" + quote(name) + ` origin="` + origin + "\">\n", "\n</file>"
}

// FiguresRecognised is for the text of a document's pictures.
func FiguresRecognised() Loss {
	return accepted(wire.ReasonRecognised, "The pictures' text was recognised"+mayErr)
}

// FiguresDescribed is for the descriptions of a document's pictures.
func FiguresDescribed() Loss {
	return accepted(wire.ReasonDescribed, "Another model wrote the pictures' descriptions, which may be wrong.")
}

// FiguresWithoutText is for pictures that OCR gave no words for.
func FiguresWithoutText(numbers []int, why Reason) Loss {
	return because("No text follows for "+numbered("picture", numbers), why)
}

// FigureWordsLeftOut is for pictures whose words are not sent.
func FigureWordsLeftOut(why Reason) Loss {
	return because("The other pictures are not included", why)
}

// ToReadFigure is how a model that takes no images reads a picture.
const ToReadFigure = `To read a picture, pass its number as "figure".`
