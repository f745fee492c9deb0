package policy

import (
	"encoding/base64"
	"slices"

	"github.com/attache/attache/pkg/media"
)

// What the JSON around a piece's content can take, in any format.
const (
	textFrame  = 48
	mediaFrame = 192
	// movedFrame is for the messages around moved pieces, and their text.
	movedFrame, movedTokens = 320, 48
)

// view is a form written out.
type view struct {
	pieces, moved []Piece
	cost          load
	coverage      string
	// losses are the sentences that tell what is not sent. They become the
	// item's reason, and compose puts the same words before the model.
	losses []string
	// degraded says that something is lost that the request did not give up.
	degraded bool
}

// lose records a loss, and returns its sentence.
func (v *view) lose(sentence string) string {
	v.degraded = true
	return v.disclose(sentence)
}

// loseBecause records a loss and its cause, which the request may have chosen.
func (v *view) loseBecause(what, why string) string {
	switch why {
	case whyAsked:
		return v.disclose(what + ", as asked.")
	case whyLong, whyUnread:
		return v.disclose(what + ", because " + why + ".")
	}
	return v.lose(what + ", because " + why + ".")
}

// disclose records something that a strict request accepts.
func (v *view) disclose(sentence string) string {
	v.losses = append(v.losses, sentence)
	return sentence
}

// warn records a file's warnings, but for those with the given codes.
func (v *view) warn(warnings []media.Warning, except ...string) (sentences string) {
	for _, w := range warnings {
		switch {
		case slices.Contains(except, w.Code):
		case w.Code == media.WarnEncodingGuessed:
			sentences = join(sentences, v.disclose(clause(w.Message)+"."))
		default:
			sentences = join(sentences, v.lose(clause(w.Message)+"."))
		}
	}
	return sentences
}

func (v *view) say(text string) { v.addText(Piece{Text: text}, media.Passage{}) }

func (v *view) addText(p Piece, passage media.Passage) {
	headTokens, headBytes := measure(p.Text)
	tailTokens, tailBytes := measure(p.Suffix)
	size := headBytes + passage.JSONSize + tailBytes + textFrame
	v.cost[tokens] += headTokens + int64(passage.Tokens) + tailTokens
	v.cost[requestBytes] += size
	v.cost[textBytes] += size
	p.Kind, p.Object = media.KindText, passage.Object
	v.pieces = append(v.pieces, p)
}

func (v *view) addMedia(p Piece, cost load) {
	_, nameBytes := measure(p.Name)
	cost[requestBytes] += int64(base64.StdEncoding.EncodedLen(int(p.Object.Size))) + nameBytes + mediaFrame
	v.cost.add(&cost)
	v.pieces = append(v.pieces, p)
}

// move sends all the pieces after the tool results.
func (v *view) move() {
	v.pieces, v.moved = nil, v.pieces
	v.cost[requestBytes] += movedFrame
	v.cost[tokens] += movedTokens
}
