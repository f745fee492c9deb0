package archive

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media"
)

const (
	// A tool's folder with more files than this is summed up in one line.
	mostListed = 20
	// A size costs more tokens than a name, so only files this large are listed with
	// theirs.
	notableSize = 100_000
)

// listing gives each folder's whole path, with its files indented under it, so
// that a model which sees only part of the listing can still form a file's path.
func (x *index) listing() []byte {
	byTool, byFolder := map[string][]*entry{}, map[string][]*entry{}
	for _, e := range x.entries {
		byTool[e.toolFolder] = append(byTool[e.toolFolder], e)
	}
	summed := map[string]bool{}
	for tool, entries := range byTool {
		if tool != "" && len(entries) > mostListed {
			byFolder[tool], summed[tool] = entries, true
			continue
		}
		for _, e := range entries {
			folder, _ := path.Split(e.path)
			byFolder[folder] = append(byFolder[folder], e)
		}
	}

	var out bytes.Buffer
	fmt.Fprintf(&out, "[%s", summary(x.entries))
	if len(byFolder) > 1 || byFolder[""] == nil && len(x.entries) > 0 {
		out.WriteString(". A file's path is its folder's line followed by its name")
	}
	out.WriteString(".]\n")
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		entries, indent := byFolder[folder], ""
		if summed[folder] {
			fmt.Fprintf(&out, "%s [%s, not listed]\n", folder, summary(entries))
			continue
		}
		if folder != "" {
			out.WriteString(folder + "\n")
			indent = " "
		}
		slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.path, b.path) })
		for _, e := range entries {
			out.WriteString(indent + strings.TrimPrefix(e.path, folder) + e.remark() + "\n")
		}
	}
	return out.Bytes()
}

func summary(entries []*entry) string {
	var size int64
	for _, e := range entries {
		size += e.size
	}
	if len(entries) == 1 {
		return "1 file, " + media.FormatSize(size)
	}
	return fmt.Sprintf("%d files, %s", len(entries), media.FormatSize(size))
}

func (e *entry) remark() string {
	switch {
	case e.locked:
		return " [locked]"
	case e.link != "":
		return fmt.Sprintf(" [link to %.200q]", e.link)
	case e.size == 0:
		return " [empty]"
	case e.size >= notableSize:
		return " [" + media.FormatSize(e.size) + "]"
	}
	return ""
}
