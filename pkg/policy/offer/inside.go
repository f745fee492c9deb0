package offer

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// figureEdge is enough for most figures, when the model can ask for more.
	figureEdge = 1024
	// mostNotes bounds the members that are only described, and mostStarts those
	// of which only a start is sent.
	mostNotes, mostStarts = 10, 3
)

// inner is a figure or a member, with the forms in which it could be sent after its
// file.
type inner struct {
	*Reference
	forms []Form
}

// placed is an inner in one of its forms.
type placed struct {
	*Reference
	*Form
}

// offerInside offers forms that add a file's figures and members to it, in ever smaller
// shares of the request, ahead of the forms of the file alone. Every form then says
// which figures and members it leaves out.
func offerInside(l *list) {
	if len(l.forms) == 0 || l.Facts.Figures+l.Facts.Members == 0 || l.Read.sql != "" {
		return
	}
	own := l.forms
	// A long listing must leave room for the files that it lists.
	if i := slices.IndexFunc(own, func(f Form) bool { return f.Cost[fit.Tokens] <= l.Most[fit.Tokens]/2 }); i > 0 && l.isListing() {
		own = own[i:]
	}
	l.forms, l.why = nil, own[0].Why
	inners, share, last := l.inners(&own[0]), l.Room, 0
	for r := range share.Most {
		share.Most[r] -= share.Most[r] / 4
	}
	if l.isListing() && l.ReadTool {
		share.Most[fit.Tokens] = min(share.Most[fit.Tokens], own[0].Cost[fit.Tokens]+readTokens)
	}
	for ; len(inners) > 0 && share.Most[fit.Tokens] >= leastTokens; halve(&share, &own[0].Cost) {
		chosen := fill(inners, own[0].Cost, &share)
		f := withInside(l.Reference, own[0], chosen, len(l.forms) == 0)
		f.NewestOnly, f.Partial = len(l.forms) > 0 && len(f.work) > 0, false
		if weight := weigh(chosen); weight != last && len(chosen) > 0 && l.offer(f) {
			last = weight
		}
		if len(chosen) == 0 || len(l.forms) == 4 {
			break
		}
	}
	for _, f := range own {
		best := len(l.forms) == 0
		if !best {
			l.why = cmp.Or(f.Why, wording.NoRoom)
		}
		l.offer(withInside(l.Reference, f, nil, best))
	}
}

// inners lists the figures and members that could follow a form of the file.
func (ref *Reference) inners(own *Form) (inners []inner) {
	_, blind := ref.refusesImages()
	for _, in := range ref.Contents {
		switch {
		case in.Figure == 0 && !ref.Read.narrows():
			member := ref.enter(in)
			inners = append(inners, inner{member, member.Forms()})
			ref.Needs = append(ref.Needs, member.Needs...)
		case in.Figure == 0 || in.Facts.Model == nil || ref.Read.find != "":
		// A short text has brought all its figures already.
		case own.marks(in.Line) && (!ref.Read.narrows() || ref.previews()):
			figure := ref.enter(in)
			if !blind {
				inners = append(inners, inner{figure, []Form{figure.priced(figureForm(figure, in.Figure), wording.Reason{})}})
			} else if f, hasAny := ref.figureInWords(figure); hasAny {
				inners = append(inners, inner{figure, []Form{figure.priced(f, wording.Reason{})}})
			}
		}
	}
	return inners
}

// marks reports whether a form is known to send a line of the text.
func (f *Form) marks(line int) bool { return f.lines.First <= line && line <= f.lines.Last }

func figureForm(ref *Reference, n int) Form {
	f, model, edge := Form{As: wire.AsNative, Whole: true}, *ref.Facts.Model, ref.smallEdge()
	if ref.ReadTool {
		edge = min(edge, figureEdge)
	}
	if longest := max(model.Width, model.Height); longest > edge || ref.isThin(model) || model.Size > ref.smallBytes() {
		r := ref.small(min(edge, longest))
		f.work = []work{ref.work(r, largestTiles(ref.Facts.Width, ref.Facts.Height, r))}
	}
	f.write = func(d *draft) {
		image := model
		if f.work != nil {
			image = d.result(f.work[0]).Objects[0]
		}
		d.say(media.FigureMark(n, ""))
		d.addImage(ref, image)
	}
	return f
}

// withInside is a form of a file, followed by some of its figures and members. best says
// that no more of them could be sent, however much room the request had.
func withInside(ref *Reference, own Form, chosen []placed, best bool) Form {
	f, figures, members := own, 0, 0
	for _, p := range chosen {
		f.work = slices.Concat(f.work, p.Form.work)
		if p.figure > 0 {
			figures++
		} else {
			members++
		}
	}
	f.AllWords = own.AllWords && (best || members == ref.Facts.Members)
	_, blind := ref.refusesImages()
	following := wording.Inside{Figures: figures, Members: members, InWords: blind}
	f.write = func(d *draft) {
		why := cmp.Or(d.why, wording.NoRoom)
		if best {
			why = wording.FewInside
		}
		own.write(d)
		coverage, remarks := d.Coverage, []string{d.loseFigures(ref, &own, figures, why), d.loseMembers(ref, members, why)}
		if len(chosen) > 0 {
			remarks = slices.Insert(remarks, 0, wording.Following(wording.Title(ref.Name, ""), following))
		}
		if wording.Join(remarks...) != "" {
			d.remark(remarks...)
		}
		for _, p := range chosen {
			from := len(d.Losses)
			d.why = p.Why
			p.Form.write(d)
			for i := from; i < len(d.Losses); i++ {
				d.Losses[i].About = cmp.Or(d.Losses[i].About, p.Title)
			}
		}
		d.Coverage = wording.InsideCoverage(coverage, following)
	}
	return f
}

// loseFigures tells of the pictures that a form marks and does not send.
func (d *draft) loseFigures(ref *Reference, own *Form, sent int, why wording.Reason) string {
	// Only the figures that are kept ready are known by their lines.
	marked, lastKnown, unknown := 0, 0, ref.Facts.Figures
	for _, in := range ref.Contents {
		if in.Figure > 0 {
			lastKnown, unknown = in.Line, unknown-1
			if in.Refusal == nil && (own.marks(in.Line) || own.lines.Len() == 0) {
				marked++
			}
		}
	}
	if own.lines.Len() > 0 && own.lines.Last < lastKnown {
		unknown = 0
	}
	whyUnseen, blind := ref.refusesImages()
	if marked+unknown == 0 || marked+unknown == sent && !blind || ref.Read.find != "" {
		return ""
	}
	if ref.Read.narrows() && !ref.previews() {
		why = wording.AsAsked
	}
	if blind {
		return d.loseUnseenFigures(ref, whyUnseen, sent, marked+unknown-sent-ref.figures.empty, why)
	}
	return wording.Join(d.lose(wording.FiguresLeftOut(sent, why)), ref.ifItCanRead(wording.ToSeeFigure))
}

// loseMembers tells of the members that a form does not send.
func (d *draft) loseMembers(ref *Reference, sent int, why wording.Reason) string {
	switch {
	case sent == ref.Facts.Members, ref.Read.narrows() && ref.Read.find == "", ref.findsInside():
		return ""
	case ref.Read.find != "":
		return wording.Join(d.lose(wording.MembersNotSearched()), wording.ToReadMember)
	}
	return wording.Join(d.lose(wording.MembersLeftOut(sent, ref.Facts.Members, why)), ref.ifItCanRead(wording.ToReadMember))
}
