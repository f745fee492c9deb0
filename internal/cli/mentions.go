package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// findMentions returns the paths that a question names as @path or @"a path". An @
// counts only at the start or after white space, so an email address is not a mention.
func findMentions(question string) []string {
	var paths []string
	for rest := strings.TrimSpace(question); rest != ""; rest = strings.TrimSpace(rest) {
		var word string
		if quoted, ok := strings.CutPrefix(rest, `@"`); ok && strings.Contains(quoted, `"`) {
			word, rest, _ = strings.Cut(quoted, `"`)
			_, rest = cutWord(rest)
		} else if word, rest = cutWord(rest); word[0] == '@' {
			word = strings.TrimRightFunc(word[1:], isTrailingPunctuation)
		} else {
			continue
		}
		if word != "" {
			paths = append(paths, word)
		}
	}
	return paths
}

func cutWord(s string) (word, rest string) {
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		return s[:end], s[end:]
	}
	return s, ""
}

func isTrailingPunctuation(r rune) bool {
	return unicode.IsPunct(r) && !strings.ContainsRune("_-#", r)
}

// mentionedFile finds a regular file inside folder. A question may be pasted
// from anywhere, so neither .. nor a link may lead out.
func mentionedFile(folder *os.Root, path string) (source, fs.FileInfo, error) {
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(folder.Name(), path) // cannot fail: both are absolute
	}
	if !filepath.IsLocal(path) {
		return source{}, nil, errors.New("it is outside the working folder; use --attach")
	}
	info, err := folder.Stat(path)
	if err != nil {
		return source{}, nil, withoutPath(err)
	}
	if !info.Mode().IsRegular() {
		return source{}, nil, errors.New("it is not a file")
	}
	return source{filepath.Base(path), func() (io.ReadCloser, error) { return folder.Open(path) }}, info, nil
}
