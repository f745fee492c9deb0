package offer

import (
	"cmp"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// This file puts pictures into words, for a model that cannot be sent them.

// putInWords has an image read and described, and reports whether that gives
// anything to send.
func (ref *Reference) putInWords() bool {
	ref.recognise(ref.Read.pages)
	if ref.env.Does(media.FormDescription) && ref.allowance.described > 0 && ref.Facts.Model != nil && !ref.Read.narrows() {
		ref.allowance.described--
		if made, why := ref.await(media.Rendition{Form: media.FormDescription}); made != nil {
			ref.description = made.Text
		} else if why.Code != "" {
			ref.undescribed, ref.origin = why, append(ref.origin, wording.Undescribed(why))
		}
	}
	return ref.pending || ref.hasWords || ref.description != nil
}

// offerImageInWords offers an image's description and its text.
func offerImageInWords(l *list, why wording.Reason) {
	l.origin = append([]wording.Loss{wording.OnlyWords(why)}, l.origin...)
	switch {
	case !l.putInWords():
		l.ruleOut(wording.Both(wording.Both(why, l.recognition.why), wording.NoDescription(l.undescribed)))
	case l.pending:
		l.offer(pendingForm(l.Reference))
	case l.hasWords:
		offerText(l, nil)
	default:
		l.offer(Form{As: wire.AsText, Whole: true, write: func(d *draft) {
			d.Coverage = wording.Description
			d.remark(d.caveats(l.Reference, nil), d.lose(wording.TextLeftOut(l.recognition.why)))
			d.addDescription(l.Reference)
		}})
	}
}

// pendingForm stands for text that an engine has yet to make. It is never sent: it only
// supplies the delivery that a file's record shows.
func pendingForm(ref *Reference) Form {
	return Form{As: wire.AsText, Whole: true, write: func(d *draft) {
		for _, loss := range ref.origin {
			d.lose(loss)
		}
		d.remark(d.lose(wording.ToBeInWords(ref.env.Does(media.FormOCR))))
	}}
}

func (d *draft) addDescription(ref *Reference) {
	if ref.description != nil {
		d.remark(wording.Label("Image", ref.Title, ""), d.lose(wording.Described()))
		d.addEngineText(ref, "", ref.Name, wording.ByModel, ref.description)
	}
}

func (d *draft) addEngineText(ref *Reference, lead, name, origin string, t *media.Text) {
	head, tail := wording.OriginTags(name, origin)
	d.addText(dialect.Piece{FileID: ref.ID, Text: lead + head, Suffix: tail}, t.Sent)
}

// figuresInWords is what engines have made of the pictures that a text marks.
type figuresInWords struct {
	recognised, described bool
	undescribed           wording.Reason
	// empty counts the figures of which they made nothing.
	empty int
	// wordless lists the figures that OCR gave no words for, by the reason.
	wordless []wordlessFigures
}

type wordlessFigures struct {
	why     wording.Reason
	numbers []int
}

// figureInWords is the form for a figure's description and its text, if it has any.
func (ref *Reference) figureInWords(figure *Reference) (_ Form, hasAny bool) {
	hasAny = figure.putInWords()
	ref.Needs = append(ref.Needs, figure.Needs...)
	if ref.figures.add(figure); !hasAny {
		ref.figures.empty++
	}
	return Form{As: wire.AsText, Whole: true, write: func(d *draft) {
		lead, name := media.FigureMark(figure.figure, "")+"\n", wording.NameInside(cmp.Or(ref.Name, ref.Title), "", figure.figure)
		if figure.pending {
			d.say(lead) // a form that cost nothing would fit every share
			return
		}
		if figure.description != nil {
			d.addEngineText(figure, lead, name, wording.ByModel, figure.description)
			lead = ""
		}
		if figure.hasWords {
			d.addEngineText(figure, lead, name, wording.ByOCR, figure.Facts.Text)
		}
	}}, hasAny
}

func (f *figuresInWords) add(figure *Reference) {
	f.recognised = f.recognised || figure.hasWords || figure.pending && figure.env.Does(media.FormOCR)
	f.described = f.described || figure.description != nil
	f.undescribed = cmp.Or(f.undescribed, figure.undescribed)
	why := figure.why
	if why.Code == "" {
		return
	}
	for i := range f.wordless {
		if f.wordless[i].why == why {
			f.wordless[i].numbers = append(f.wordless[i].numbers, figure.figure)
			return
		}
	}
	f.wordless = append(f.wordless, wordlessFigures{why, []int{figure.figure}})
}

// loseUnseenFigures tells what a model gets in place of a text's pictures. sent counts
// the pictures whose words are sent, and others counts those that are left out, for the
// reason why.
func (d *draft) loseUnseenFigures(ref *Reference, whyUnseen wording.Reason, sent, others int, why wording.Reason) string {
	if !ref.env.Does(media.FormOCR) && !ref.env.Does(media.FormDescription) {
		return d.lose(wording.FiguresLeftOut(0, wording.Both(whyUnseen, wording.NoOCR)))
	}
	sentences := []string{d.lose(wording.FiguresLeftOut(0, whyUnseen))}
	if sent > 0 && ref.figures.recognised {
		sentences = append(sentences, d.lose(wording.FiguresRecognised()))
	}
	if sent > 0 && ref.figures.described {
		sentences = append(sentences, d.lose(wording.FiguresDescribed()))
	}
	if why := ref.figures.undescribed; why.Code != "" {
		sentences = append(sentences, d.lose(wording.FiguresUndescribed(why)))
	}
	for _, w := range ref.figures.wordless {
		sentences = append(sentences, d.lose(wording.FiguresWithoutText(w.numbers, w.why)))
	}
	if others > 0 {
		sentences = append(sentences, d.lose(wording.FigureWordsLeftOut(why)), ref.ifItCanRead(wording.ToReadFigure))
	}
	return wording.Join(sentences...)
}
