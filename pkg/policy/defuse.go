package policy

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

// Passages lists the pieces whose stored text [Plan.Defuse] needs. There are
// none unless the target's server parses control tokens.
func (p *Plan) Passages() (passages []dialect.Piece) {
	if !p.Target.Abilities.ControlTokens {
		return nil
	}
	for _, item := range p.Items {
		passages = append(passages, slices.DeleteFunc(slices.Concat(item.Pieces, item.Moved), isNoPassage)...)
	}
	return passages
}

func isNoPassage(p dialect.Piece) bool { return p.Block != dialect.Text || p.Object.SHA256 == "" }

// Defuse neutralises the control tokens in files, which the target's server would act
// on. texts holds the texts of Passages by their hashes. Stored passages are shared
// between hosts, so a passage that has to change is copied into its piece. Package
// wording has already made the files' names safe.
func (p *Plan) Defuse(texts map[string]string) {
	loss := wording.Defused()
	defuse := func(pieces []dialect.Piece) (changed bool) {
		for i, piece := range pieces {
			text := texts[piece.Object.SHA256]
			if safe := dialect.Defuse(text, p.Target.Abilities.MarkupTokens); safe != text && !isNoPassage(piece) {
				piece.Text += safe + piece.Suffix + "\n" + wording.Remark(loss.Sentence)
				piece.Object, piece.Suffix = media.Object{}, ""
				pieces[i], changed = piece, true
			}
		}
		return changed
	}
	for i := range p.Items {
		item := &p.Items[i]
		if inPlace, moved := defuse(item.Pieces), defuse(item.Moved); inPlace || moved {
			item.Reason, item.ReasonCode = wording.Join(item.Reason, loss.Sentence), cmp.Or(item.ReasonCode, loss.Code)
		}
	}
}
