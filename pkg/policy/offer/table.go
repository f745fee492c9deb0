package offer

import (
	"cmp"
	"math"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	sqlBytes = 4000
	// tableTokens bounds a query's result, and an overview for a model that can query.
	tableTokens = 4000
	// longTableTokens makes a table long sooner than prose. Numbers take many tokens
	// for their bytes, and a query answers more surely than the rows do.
	longTableTokens = 8000
	// An overview has fewRows of each table, or manyRows for a model that cannot ask for more.
	fewRows, manyRows = 5, 300
)

func (p *readParser) parseSQL(value any) {
	if !p.Facts.MayHoldTables() {
		p.mistake = wording.Lacks(p.title, "tables", &p.Facts)
	} else if p.sql = strings.TrimSpace(strings.ToValidUTF8(scalar(value), "\uFFFD")); p.sql == "" || len(p.sql) > sqlBytes {
		p.mistake = wording.BadSQL
	}
}

// offerOverview offers the columns and a few rows of a long table, in place of
// its start. Without the read tool, rows are all that a model has to go by, so it
// does so only if most of them would be left out anyway.
func offerOverview(l *list) {
	t := l.Facts.Text
	r, why := media.Rendition{Form: media.FormTables, Rows: fewRows, MaxTokens: tableTokens}, wording.LongFile
	switch {
	case t == nil || l.Reading || l.member != "" || !l.Facts.IsTabular():
		return
	case !l.ReadTool && expect(t, cmp.Or(l.env.TextChars, media.MaxSentChars)).Size < t.Whole.Size/4:
		r.Rows, r.MaxTokens, why = manyRows, readTokens, wording.TooManyRows
	case !l.previews():
		return
	}
	made := l.tableWork(r)
	l.offer(Form{As: wire.AsPreview, work: []work{made}, write: func(d *draft) {
		outcome := d.result(made)
		d.Coverage = wording.Overview
		leftOut := wording.Join(d.lose(wording.OnlyOverview(outcome.Passage.Cut, why)), l.ifItCanRead(wording.ToQuery(l.ID, &l.Facts)))
		d.addAnswer(l.Reference, outcome, "", leftOut)
	}})
}

// offerQuery offers a query's result, and less of it for a turn that has many reads.
func offerQuery(l *list) {
	for i, tokens := range []int{tableTokens, tableTokens / 8} {
		made := l.tableWork(media.Rendition{Form: media.FormSQL, SQL: l.Read.sql, MaxTokens: tokens})
		if i > 0 && made.Rendition.MaxTokens < tokens {
			return
		}
		l.offer(Form{As: wire.AsText, Whole: i == 0, NewestOnly: i > 0, work: []work{made}, write: func(d *draft) {
			outcome := d.result(made)
			head, leftOut := wording.ResultOf(outcome.Answer.Rows), ""
			if d.Coverage = wording.Result; outcome.Answer.Mistake != "" {
				d.Coverage, head = wording.Columns, wording.Join(d.lose(wording.WrongQuery(outcome.Answer.Mistake)), wording.MendQuery)
			} else if outcome.Passage.Cut {
				head, leftOut = wording.StartOfResult, wording.Join(d.lose(wording.ResultCut(outcome.Answer.Rows, cmp.Or(d.why, wording.LongestRead))), wording.AskForLess)
			}
			d.addAnswer(l.Reference, outcome, head, leftOut)
		}})
	}
}

// tableWork lowers a rendition's cap to what the request has room for.
func (ref *Reference) tableWork(r media.Rendition) work {
	// The remarks on an answer may be longer than those on the largest result.
	const moreTokens = 120
	caps := ref.capped(int64(r.MaxTokens))
	r.MaxTokens, r.MaxBytes = caps.MaxTokens, caps.MaxBytes
	return ref.work(r, media.Rendered{
		Passage: &media.Passage{Tokens: r.MaxTokens + moreTokens, JSONSize: r.MaxBytes + moreTokens*mostBytesPerToken, Cut: r.Form == media.FormSQL},
		Answer:  &media.Answer{Rows: math.MaxInt32},
	})
}

// addAnswer adds a passage about tables inside its tags, and the notes on it after them.
func (d *draft) addAnswer(ref *Reference, outcome media.Rendered, before, after string) {
	// Only a text's warnings bear on its table: a workbook is read again.
	if len(ref.Facts.Sheets) == 0 {
		before = wording.Join(before, d.warn(ref.Facts.Warnings))
	}
	var notes []string
	for _, note := range wording.TableNotes(outcome.Answer) {
		notes = append(notes, d.lose(note))
	}
	d.addTagged(ref, ref.shownID(), *outcome.Passage, before, wording.Join(append(notes, after)...))
}
