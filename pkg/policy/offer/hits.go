package offer

import (
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt/rank"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// This file shows what a search has found.

// answerTokens is the most that the search's answer should take.
func (s *search) answerTokens() int64 { return min(mostHits*hitTokens, s.Most[fit.Tokens]/2) }

// best ranks the hits of all the texts together, and leaves out repeats.
func (s *search) best() (hits []found) {
	wanted := max(int(s.answerTokens()/hitTokens), leastHits)
	ranked := rank.Merge(s.rankings)
	for _, hit := range ranked {
		if len(hits) == wanted || len(hits) >= leastHits && hit.Score < weakShare*ranked[0].Score {
			break
		}
		if len(hit.Snippets) > 0 && !slices.ContainsFunc(hits, func(h found) bool { return h.Snippets[0].Text == hit.Snippets[0].Text }) {
			hits = append(hits, found{s.texts[hit.From], hit.Hit})
		}
	}
	return hits
}

// fullest shows as much of each hit as there is room for, the best first.
func (s *search) fullest(hits []found) Form {
	more := make([]int, len(hits))
	for i, hit := range hits {
		for more[i] = len(hit.Snippets) - 1; more[i] > 0; more[i]-- {
			if f := s.form(hits, len(hits), more); s.Write(&f, wording.Reason{}).Cost[fit.Tokens] <= s.answerTokens() {
				break
			}
		}
	}
	return s.form(hits, len(hits), more)
}

// form shows hits, which are the first of all that were found. more says, for each hit,
// how many steps its snippet is longer than its shortest.
func (s *search) form(hits []found, all int, more []int) Form {
	where := wording.AllFiles
	if s.among == nil {
		where = wording.Title(s.Name, "")
	}
	return Form{As: wire.AsText, write: func(d *draft) {
		d.Coverage = wording.Matches
		lead := d.lose(wording.Ranked(len(hits), where))
		if len(hits) < all {
			lead = wording.Join(lead, d.lose(wording.MatchesLeftOut(d.why)))
		}
		text, told, defused := "", map[*Reference]bool{}, false
		for i, hit := range hits {
			if !told[hit.in] {
				told[hit.in], lead = true, wording.Join(lead, d.loseAll(wording.Origins(hit.in.Title, hit.in.origin)))
			}
			snippet := hit.Snippets[len(hit.Snippets)-1-more[i]]
			// A hit is not a stored passage, so Plan.Defuse does not reach it.
			if safe := dialect.Defuse(snippet.Text, s.Abilities.MarkupTokens); s.Abilities.ControlTokens && safe != snippet.Text {
				snippet.Text, defused = safe, true
			}
			text += "\n" + s.show(hit, snippet)
		}
		if defused {
			lead = wording.Join(lead, d.lose(wording.Defused()))
		}
		if after := wording.Join(d.loseAll(s.gaps.Losses()), s.originAdvice, s.ifItCanRead(wording.AfterSearch(len(hits)))); after != "" {
			text += "\n" + wording.Remark(after)
		}
		d.say(wording.Remark(lead) + text)
	}}
}

func (s *search) show(hit found, snippet media.Snippet) string {
	at := Read{sheet: hit.Sheet, lines: snippet.Lines, column: snippet.Column}
	if hit.Page > 0 {
		at.pages = media.Range{First: hit.Page, Last: hit.Page}
	}
	id, inside := "", hit.in.place
	if s.among != nil {
		id = hit.file.shownID()
	}
	if hit.Member != "" {
		inside.member = hit.in.paths([]string{hit.Member})[0]
	}
	return wording.Hit(hit.file.Name, &hit.file.Facts, snippet.Text, slices.Concat([]string{"id", id}, inside.arguments(), at.arguments())...)
}
