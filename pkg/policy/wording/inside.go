package wording

import (
	"fmt"
	"strconv"

	"github.com/attache/attache/pkg/wire"
)

// How a model reaches what is inside a file.
const (
	ToSeeFigure  = `To see a picture, pass its number as "figure".`
	ToReadMember = `To read a file, pass its path as "member".`
)

// FewInside is the reason when figures or members are left out although the
// request has room.
var FewInside = Reason{wire.ReasonOverLimit, "only the most useful ones that fit are sent by default"}

// BadPlace is for a member or a figure that makes no sense.
var BadPlace = Reason{wire.ReasonBadRead, "member must be a path from the listing, and figure a picture's number"}

// NameInside names a member or a figure that is read by itself.
func NameInside(file, member string, figure int) string {
	if member != "" {
		file += "/" + member
	}
	if figure > 0 {
		file += ", picture " + strconv.Itoa(figure)
	}
	return file
}

// Following introduces the figures and the members that follow a file.
func Following(title string, in Inside) string {
	return "Next, from inside " + title + ": " + in.String() + "."
}

// InsideCoverage adds figures and members to a file's own coverage.
func InsideCoverage(own string, in Inside) string {
	if in.Figures+in.Members == 0 {
		return own
	}
	return own + ", with " + in.String()
}

// Inside counts the figures and members that are sent after a file.
type Inside struct {
	Figures, Members int
	// InWords says that the figures go as their text or their descriptions.
	InWords bool
}

func (in Inside) String() string {
	var counts []string
	if in.Figures > 0 && in.InWords {
		counts = append(counts, "words for "+Count(in.Figures, "picture"))
	} else if in.Figures > 0 {
		counts = append(counts, Count(in.Figures, "picture"))
	}
	if in.Members > 0 {
		counts = append(counts, Count(in.Members, "file"))
	}
	return List(counts)
}

// FiguresLeftOut is for the pictures of a text that are not sent. sent counts the others.
func FiguresLeftOut(sent int, why Reason) Loss {
	if sent > 0 {
		return because("The other pictures marked in the text are not included", why)
	}
	return because("The pictures marked in the text are not included", why)
}

// MembersLeftOut is for the files inside that are not sent.
func MembersLeftOut(sent, total int, why Reason) Loss {
	return because(fmt.Sprintf("Of the %s inside it, the content of %d is not included", Count(total, "file"), total-sent), why)
}

// MembersNotSearched goes with a find in a file that holds others.
func MembersNotSearched() Loss {
	return accepted(wire.ReasonAsAsked, "The files inside it were not searched.")
}
