package offer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

// pathBytes bounds the path that a read names.
const pathBytes = 2048

// place is where a member or a figure lies in an attachment. It is zero for the
// attachment itself.
type place struct {
	member string
	figure int
}

func (p place) arguments() []string {
	if p.figure == 0 {
		return []string{"member", p.member}
	}
	return []string{"member", p.member, "figure", strconv.Itoa(p.figure)}
}

// enter refers to one of a file's members or figures, as if it were attached.
func (ref *Reference) enter(in media.Inner) *Reference {
	inner := &Reference{
		Request: ref.Request, InToolResult: ref.InToolResult, BesideToolResult: ref.BesideToolResult, allowance: ref.allowance,
		ID: ref.ID, Name: in.Path, Original: in.Original, Facts: in.Facts, Contents: in.Contents,
		place: place{strings.Trim(ref.member+"/"+in.Path, "/"), in.Figure},
	}
	if in.Refusal != nil {
		inner.Absence = wording.Rejected(in.Refusal)
	}
	inner.Title = wording.Title(in.Path, "")
	return inner
}

// readInside follows a read's member and figure arguments, and returns the other
// arguments. Until the task in Needs has ended, the returned reference is a note.
func (ref *Reference) readInside(args map[string]any) (*Reference, map[string]any) {
	member, figure := args["member"], args["figure"]
	at := place{member: strings.ToValidUTF8(scalar(member), "\uFFFD")}
	at.figure, _ = strconv.Atoi(strings.TrimSpace(scalar(figure))) // what is no number stays 0
	if unset(member) {
		at.member = ""
	}
	rest := maps.Clone(args)
	delete(rest, "member")
	delete(rest, "figure")
	switch {
	// Models write 0 for a number that they do not use.
	case unset(member) && (unset(figure) || scalar(figure) == "0"):
		return ref, rest
	case !unset(member) && ref.Facts.Members == 0:
		ref.mistake = wording.Lacks(ref.Title, "files inside", &ref.Facts)
	case unset(member) && ref.Facts.Figures == 0:
		ref.mistake = wording.Lacks(ref.Title, "numbered pictures", &ref.Facts)
	case at == place{} || at.figure < 0 || len(at.member) > pathBytes:
		ref.mistake = wording.BadPlace
	default:
		return ref.readAt(at), rest
	}
	return ref, nil
}

func (ref *Reference) readAt(at place) *Reference {
	var in media.Inner
	if i := slices.IndexFunc(ref.Contents, func(in media.Inner) bool { return place{in.Path, in.Figure} == at }); i >= 0 {
		in = ref.Contents[i]
	} else {
		made, why := ref.need(ref.Task(media.Rendition{Form: media.FormInner, Member: at.member, Figure: at.figure}))
		if made.Inner == nil {
			ref.mistake = cmp.Or(why, wording.NotPrepared)
			return ref
		}
		// An inexact path can find a member too. The member is then named by its real path.
		in, at.member = *made.Inner, made.Inner.Path
	}
	inner := ref.enter(in)
	inner.place, inner.Needs, inner.Reading = at, ref.Needs, true
	inner.Name = wording.NameInside(ref.Name, at.member, at.figure)
	inner.Title = wording.Title(inner.Name, inner.shownID())
	return inner
}
