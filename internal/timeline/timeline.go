// Package timeline writes the texts of a recording, in which each line starts
// with its time: "[1:30] Good morning." It is pure.
package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/attache/attache/pkg/media"
)

// Entry is some words, with the time for which they are heard or seen.
type Entry struct {
	media.Span
	Text string `json:"text"`
}

// Spoken writes words or phrases, which are in order, as lines. A line ends at a
// pause, or at the end of a sentence once it has lasted a while.
func Spoken(entries []Entry) (text []byte) {
	const pause, aWhile, longest = 2 * time.Second, 8 * time.Second, 25 * time.Second
	var line Entry
	for _, e := range entries {
		words := strings.Join(strings.Fields(e.Text), " ")
		if words == "" {
			continue
		}
		lasted, endsSentence := e.From-line.From, strings.TrimRight(line.Text, ".?!。？！।؟") != line.Text
		if line.Text == "" || e.From-line.To >= pause || lasted >= longest || lasted >= aWhile && endsSentence {
			text, line = appendLine(text, line), Entry{media.Span{From: e.From.Truncate(time.Second)}, ""}
		} else {
			words = " " + words
		}
		line.To, line.Text = e.To, line.Text+words
	}
	return appendLine(text, line)
}

// Seen writes the texts of frames, which are in order. For each frame, it writes only the
// lines that the frame before it lacks.
func Seen(frames []Entry) (text []byte) {
	var before map[string]bool
	for _, frame := range frames {
		now := map[string]bool{}
		for line := range strings.Lines(frame.Text) {
			line = strings.TrimSpace(line)
			if now[line] = true; line != "" && !before[line] {
				text = appendLine(text, Entry{frame.Span, "On screen: " + line})
			}
		}
		before = now
	}
	return text
}

func appendLine(text []byte, e Entry) []byte {
	if e.Text == "" {
		return text
	}
	return fmt.Appendf(text, "[%s] %s\n", media.Clock(e.From), e.Text)
}

// Merge takes the lines within a span from several texts, and sorts them by time.
func Merge(s media.Span, texts ...[]byte) (merged []byte) {
	var all []Entry
	for _, text := range texts {
		all = append(all, within(s, parse(text))...)
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Compare(a.From, b.From) })
	for _, e := range all {
		merged = appendLine(merged, e)
	}
	return merged
}

func parse(text []byte) (lines []Entry) {
	for line := range strings.Lines(string(text)) {
		stamp, words, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "] ")
		at, _ := media.ParseClock(strings.TrimPrefix(stamp, "[")) // appendLine wrote it
		lines = append(lines, Entry{media.Span{From: at}, words})
	}
	return lines
}

// within keeps the line before a stretch too, since it may run on into it.
func within(s media.Span, lines []Entry) []Entry {
	lines = slices.DeleteFunc(lines, func(e Entry) bool { return s.To > 0 && e.From >= s.To })
	for len(lines) > 1 && lines[0].From < s.From && lines[1].From <= s.From {
		lines = lines[1:]
	}
	return lines
}
