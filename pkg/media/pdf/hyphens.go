package pdf

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spellings says which of some words a file has in one piece, in lower case.
type spellings map[string]bool

// findSpellings looks up both spellings of each word that is broken after a
// hyphen: with that hyphen and without it.
func findSpellings(pages []page) spellings {
	found := spellings{}
	// mayMatch saves looking up most words. For each first byte, it has a bit for
	// each length of a wanted word.
	var mayMatch [256]uint64
	for _, p := range pages {
		for b := range brokenWords(p.text) {
			for _, word := range []string{b.before + b.after, b.before + "-" + b.after} {
				found[strings.ToLower(word)] = false
				mayMatch[word[0]|0x20] |= 1 << (len(word) % 64)
			}
		}
	}
	if len(found) == 0 {
		return found
	}
	for _, p := range pages {
		for word := range strings.FieldsFuncSeq(p.text, func(r rune) bool { return !isInWord(r) }) {
			if mayMatch[word[0]|0x20]&(1<<(len(word)%64)) == 0 {
				continue
			}
			word = strings.ToLower(word)
			if _, wanted := found[word]; wanted {
				found[word] = true
			}
		}
	}
	return found
}

func isInWord(r rune) bool { return r == '-' || isAlphanumeric(r) }

// brokenWord is the two parts of a word, around a hyphen that ends a line.
type brokenWord struct {
	hyphen        int
	before, after string
}

func brokenWords(text string) iter.Seq[brokenWord] {
	return func(yield func(brokenWord) bool) {
		for from := 0; ; {
			i := strings.Index(text[from:], "-\n")
			if i < 0 {
				return
			}
			line, next := text[from:from+i], text[from+i+len("-\n"):]
			line = line[strings.LastIndexByte(line, '\n')+1:]
			next, _, _ = strings.Cut(next, "\n")
			b := brokenWord{
				hyphen: from + i,
				before: line[len(strings.TrimRightFunc(line, isInWord)):],
				after:  next[:len(next)-len(strings.TrimLeftFunc(next, isInWord))],
			}
			first, _ := utf8.DecodeRuneInString(b.after)
			last, _ := utf8.DecodeLastRuneInString(b.before)
			// The rows of a table must stay apart.
			if unicode.IsLetter(last) && unicode.IsLetter(first) && !strings.Contains(line, "\t") && !strings.Contains(next, "\t") && !yield(b) {
				return
			}
			from += i + len("-\n")
		}
	}
}

// mend joins the broken words that the file spells in one way elsewhere. Any
// other stays as it is printed, since its hyphen may or may not be its own.
func (s spellings) mend(text string) string {
	var mended []byte
	from := 0
	for b := range brokenWords(text) {
		closed, hyphenated := s[strings.ToLower(b.before+b.after)], s[strings.ToLower(b.before+"-"+b.after)]
		if closed == hyphenated {
			continue
		}
		if mended = append(mended, text[from:b.hyphen]...); hyphenated {
			mended = append(mended, '-')
		}
		from = b.hyphen + len("-\n")
	}
	if from == 0 {
		return text
	}
	return string(append(mended, text[from:]...))
}
