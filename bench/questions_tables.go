package main

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// shortText is the most tokens that a peer makes of a file that counts as short.
const shortText = 12_000

func tableOfKinds(questions []question, skipped string) {
	table("Questions", fmt.Sprintf(`Each question has evidence: a known phrase, or the result of a sum. A cell says for how many questions the
		evidence arrives, and the mean tokens of a question, leaving out files that a peer does not read. The files are public, or made from public text. The questions are
		model-labelled, and were written before any search was run. No model answers them. A fixed procedure stands in for a model
		with the read tool: it takes what expand sends, then searches with the question's words, and then reads the page or the %d
		lines on each side of the best hits, up to %d reads in all. The text-only model asks for a page again as an image if the
		page marks a picture. For a sum it runs the SQL that was written with the question. It
		stops when the evidence has arrived, and never uses the evidence to choose a read. So the table shows that the evidence can
		be reached, and at what cost. It does not show that a model would notice the evidence or write that SQL. Nor does it cover
		summaries, which need the whole file, or credit a model's second search in other words. An image counts if Tesseract reads the
		phrase in it as it was sent, and a PDF counts if pdftotext finds the phrase or it has the page with the picture. Text is counted
		by the o200k tokenizer, and images and PDF pages by Claude's formulas. Attaché's count includes the tool's definition, the
		instructions, and every call and result. A peer's count is its whole text, which also counts as the evidence for a sum. Tika
		has OCR on where a question needs it, and markitdown has no OCR. %s`, linesAround, mostReads, skipped),
		"Kind of file", "Attaché, "+seeing, "Attaché, text-only "+textOnly, "markitdown", "Tika")
	for kind, ofKind := range groupBy(questions, func(q question) string { return q.kind }) {
		row(kind, summary(ofKind, seeing), summary(ofKind, textOnly), summary(ofKind, "markitdown"), summary(ofKind, "Tika"))
	}
	row("**All**", summary(questions, seeing), summary(questions, textOnly), summary(questions, "markitdown"), summary(questions, "Tika"))
}

// summary gives the mean tokens of those questions whose file the reader reads.
func summary(questions []question, reader string) string {
	tried, arrived, tokens := 0, 0, 0
	for _, q := range questions {
		a, reads := q.answers[reader]
		if !reads {
			a, reads = q.peers[reader]
		}
		if reads {
			tried, tokens = tried+1, tokens+a.tokens
			if a.arrived {
				arrived++
			}
		}
	}
	if tried == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d; %d", arrived, len(questions), tokens/tried)
}

func tableOfGoals(questions []question) {
	table("Questions, beside the goal", fmt.Sprintf(`The goal is that 98%% arrive, for half of a peer's tokens. The product was tuned on one half of
		the files, and the other half was held out. Tokens are compared on the questions whose evidence a peer gives too, with the
		peer that takes fewer. Each file counts once, however many questions it has. A short file is one of which that peer makes at
		most %d tokens. Every read is another request, so "All requests" adds them up, as if no prompt were cached.
		In the last column, a search that fails is followed by reading the file from its start.`, shortText),
		"Questions", "Model", "Arrive", "With at most one read", "Tokens, as a share of the peer's", "Short files", "Long files", "All requests", "Reading on: arrive; tokens")
	for half, ofHalf := range groupBy(questions, func(q question) string { return q.half }) {
		goalRow(half, seeing, ofHalf)
		goalRow(half, textOnly, ofHalf)
	}
	for _, q := range questions {
		missed := slices.DeleteFunc([]string{seeing, textOnly}, func(model string) bool { return q.answers[model].arrived })
		if len(missed) > 0 {
			fmt.Printf("\nMissed for %s: %q (%s, %s).", strings.Join(missed, " and "), q.text, q.file, q.half)
		}
	}
	fmt.Println()
}

// spending adds up Attaché's tokens and a peer's.
type spending struct{ ours, resent, theirs float64 }

func (s *spending) add(ours answer, theirs int, weight float64) {
	s.ours, s.resent, s.theirs = s.ours+weight*float64(ours.tokens), s.resent+weight*float64(ours.resent), s.theirs+weight*float64(theirs)
}

func goalRow(half, model string, questions []question) {
	var arrived, soon, eventually float64
	var all, short, long, thorough spending
	for _, about := range groupBy(questions, question.fileName) {
		for _, q := range about {
			ours, weight := q.answers[model], 1/float64(len(about))
			if ours.arrived {
				arrived++
			}
			if ours.arrived && ours.reads <= 1 {
				soon++
			}
			if q.thorough[model].arrived {
				eventually++
			}
			if theirs, given := q.fewestOfPeers(); given {
				ofSize := &long
				if theirs <= shortText {
					ofSize = &short
				}
				all.add(ours, theirs, weight)
				ofSize.add(ours, theirs, weight)
				thorough.add(q.thorough[model], theirs, weight)
			}
		}
	}
	n, share := float64(len(questions)), ""
	if all.theirs > 0 {
		share = percent(all.ours, all.theirs) + "; " + verdict("half", all.ours <= all.theirs/2)
	}
	row(fmt.Sprintf("%d, %s", len(questions), half), model,
		percent(arrived, n)+"; "+verdict("98%", arrived >= 0.98*n), percent(soon, n),
		share,
		percent(short.ours, short.theirs), percent(long.ours, long.theirs), percent(all.resent, all.theirs),
		percent(eventually, n)+"; "+percent(thorough.ours, thorough.theirs))
}

// fewestOfPeers is the tokens of the cheapest peer that gives the evidence.
func (q question) fewestOfPeers() (tokens int, given bool) {
	for _, a := range q.peers {
		if a.arrived && (!given || a.tokens < tokens) {
			tokens, given = a.tokens, true
		}
	}
	return tokens, given
}

func percent(part, whole float64) string {
	if whole == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f%%", 100*part/whole)
}

// groupBy yields the questions that share a key, in the order of the first of each.
func groupBy(questions []question, key func(question) string) iter.Seq2[string, []question] {
	return func(yield func(string, []question) bool) {
		for rest := slices.Clone(questions); len(rest) > 0; {
			first := key(rest[0])
			group := slices.DeleteFunc(slices.Clone(rest), func(q question) bool { return key(q) != first })
			if rest = slices.DeleteFunc(rest, func(q question) bool { return key(q) == first }); !yield(first, group) {
				return
			}
		}
	}
}
