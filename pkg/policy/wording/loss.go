package wording

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// Loss tells of something that is not sent. The model and the caller get the
// same sentence.
type Loss struct {
	Code     wire.ReasonCode
	Sentence string
	// Accepted says that a strict request allows it.
	Accepted bool
	// About is the title of the member that it concerns, if it is not the file's own.
	About string
}

// ForCaller is the sentence as an item's reason has it.
func (l Loss) ForCaller() string {
	if l.About == "" {
		return l.Sentence
	}
	return l.About + ": " + l.Sentence
}

// accepted makes a loss that a strict request allows.
func accepted(code wire.ReasonCode, sentence string) Loss {
	return Loss{Code: code, Sentence: sentence, Accepted: true}
}

func because(what string, why Reason) Loss {
	if why.Code == wire.ReasonAsAsked {
		return accepted(why.Code, what+", as asked.")
	}
	return Loss{Code: why.Code, Sentence: what + ", because " + why.Clause + ".", Accepted: why.Code == wire.ReasonLongFile || why.Code == wire.ReasonOnDemand}
}

// NotIncluded is a note's loss.
func NotIncluded(why Reason) Loss { return because("Its content is not included", why) }

// LeftOut is a placeholder's loss.
func LeftOut(why Reason) Loss { return because("It is left out", why) }

// NothingRead answers a read that has a mistake.
func NothingRead(why Reason) Loss {
	return accepted(why.Code, "Nothing was read: "+why.Clause+".")
}

// Only is for a part, such as "pages 3-5 of 12".
func Only(part string, why Reason) Loss { return because("This is only "+part, why) }

// Cropped is for a region of an image.
func Cropped() Loss { return Only("a part of it", AsAsked) }

// LessSharp is for an image that is smaller than it could be.
func LessSharp(why Reason) Loss { return because("Fine detail may be lost", why) }

// Blurred is for an image that is too long and narrow to be legible at any allowed size.
func Blurred() Loss {
	return accepted(wire.ReasonScaled, "The image is so long and narrow that small print may be illegible.")
}

// Defused is for a text with control tokens, which the model's server would act on.
func Defused() Loss {
	return accepted(wire.ReasonDefused, "Control tokens in this text had their brackets changed to round ones.")
}

// Silent is for a video whose sound the model ignores.
func Silent() Loss {
	return Loss{Code: wire.ReasonNotTaken, Sentence: "This model gets the video's picture, but not its sound."}
}

// Extracted is for a PDF that goes as text.
func Extracted(why Reason) Loss {
	loss := because("This is only the PDF's text, without figures or layout", why)
	loss.Accepted = loss.Accepted || why.Code == wire.ReasonTextOnly
	return loss
}

// Undrawn is for pages with no text in a PDF that goes as text.
func Undrawn(pages []int) Loss {
	return Loss{Code: media.WarnPagesWithoutText, Sentence: "It has no readable text on " + PageList(pages) + ", so whatever is there is not included."}
}

// Drawn is for pages with no text that go as images.
func Drawn(pages []int) Loss {
	return accepted(media.WarnPagesWithoutText, "It has no readable text on "+PageList(pages)+", so images are sent instead.")
}

// CommentsUnseen is for pages that have comments, and go only as images.
func CommentsUnseen(pages []int, asAsked bool) Loss {
	return Loss{Code: media.WarnTextIncomplete, Sentence: "There are comments on " + PageList(pages) + ", which images do not show.", Accepted: asAsked}
}

// PagesLeftOut is for pages of a scan that are sent neither as text nor as images.
func PagesLeftOut(pages []int, why Reason) Loss {
	return because("Nothing from "+PageList(pages)+" is included", why)
}

// Cut is for a text that stops early.
func Cut(coverage string, why Reason) Loss {
	return because("Cut here: this is only "+coverage, why)
}

// MatchesLeftOut is for a list of matches that stops early.
func MatchesLeftOut(why Reason) Loss { return because("Later matches are left out", why) }

// Warned is one of a file's warnings.
func Warned(w media.Warning) Loss {
	return Loss{Code: wire.ReasonCode(w.Code), Sentence: clause(w.Message) + ".", Accepted: w.Code == media.WarnEncodingGuessed}
}

// Repeated is for content that an earlier reference sends under some title.
func Repeated(title, earlier string, isRead bool) Loss {
	same := "It is the same as " + earlier + ", which is already included above."
	switch {
	case isRead:
		same = "The result of this read is already included above."
	case earlier == title:
		same = "It is already included above."
	}
	return accepted(wire.ReasonDuplicate, same)
}
