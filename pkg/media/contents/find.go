package contents

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/attache/attache/pkg/media"
)

// Figure unpacks a picture by its number. A wrong number is [media.OutOfRange].
func Figure(file media.Prepared, n int) (Item, error) {
	switch count := len(file.Figures); {
	case count == 0:
		return Item{}, media.Refuse(media.OutOfRange, "it has no pictures that can be shown")
	case n < 1 || n > count:
		return Item{}, media.Refuse(media.OutOfRange, "it has no picture %d; ask for figure %s", n, media.Range{First: 1, Last: count})
	}
	return figure(file, n)
}

// Member unpacks the member that a path names, or the member that contains the rest of
// the path. A path that matches no member, or several, is [media.OutOfRange].
func Member(file media.Prepared, asked string) (item Item, rest string, err error) {
	if len(file.Members) == 0 {
		return Item{}, "", media.Refuse(media.OutOfRange, "it holds no other files")
	}
	found, rest := match(file.Members, asked)
	switch len(found) {
	case 0:
		return Item{}, "", media.Refuse(media.OutOfRange, "it has no member %.200q; %s", asked, hint(file.Members, loose(asked)))
	case 1:
		item, err = read(media.Inner{Path: found[0].Path}, found[0].Size, found[0].Read)
		return item, rest, err
	}
	return Item{}, "", media.Refuse(media.OutOfRange, "%.200q could be %s; give the whole path", asked, some(found))
}

// longestPath bounds the search, and is what file systems take.
const longestPath = 4096

// match tries the strictest reading of a path first.
func match(members []media.Member, asked string) (found []media.Member, rest string) {
	if found = where(members, func(path string) bool { return path == asked }); found != nil || len(asked) > longestPath {
		return found, ""
	}
	// A member matches by its whole path, or else by the last parts of its path.
	whole, ends := map[string][]media.Member{}, map[string][]media.Member{}
	all := loose(asked)
	for _, m := range members {
		name := loose(m.Path)
		whole[name] = append(whole[name], m)
		if !strings.Contains(all, path.Base(name)) {
			continue
		}
		for more := true; more; _, name, more = strings.Cut(name, "/") {
			ends[name] = append(ends[name], m)
		}
	}
	steps := strings.Split(tidy(asked), "/")
	readings := [][]string{steps}
	if media.TypesByName(steps[0]) != nil { // it may be the container's own name
		readings = append(readings, steps[1:])
	}
	for _, steps := range readings {
		for _, index := range []map[string][]media.Member{whole, ends} {
			for n := len(steps); n > 0; n-- {
				if found = index[loose(strings.Join(steps[:n], "/"))]; found != nil {
					return found, strings.Join(steps[n:], "/")
				}
			}
		}
	}
	return nil, ""
}

// tidy undoes the quotes, escapes and separators that models put in a path.
func tidy(name string) string {
	name = html.UnescapeString(strings.Trim(name, " \t\n\"'`"))
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	name = strings.ReplaceAll(strings.ReplaceAll(name, `\`, "/"), "!/", "/")
	return path.Clean("/" + name)[1:]
}

// loose is the same for all the spellings of a path.
func loose(name string) string { return norm.NFC.String(strings.ToLower(tidy(name))) }

// hint names the members that a model may have meant.
func hint(members []media.Member, asked string) string {
	if inside := where(members, func(name string) bool { return strings.Contains("/"+loose(name), "/"+asked+"/") }); inside != nil {
		return "that is a folder, which holds " + some(inside)
	}
	stem, _, _ := strings.Cut(path.Base(asked), ".")
	if alike := where(members, func(name string) bool { return strings.Contains(path.Base(loose(name)), stem) }); alike != nil && len(alike) < len(members) {
		return "among others, it holds " + some(alike)
	}
	return "it holds " + some(members)
}

func where(members []media.Member, fits func(path string) bool) (found []media.Member) {
	for _, m := range members {
		if fits(m.Path) {
			found = append(found, m)
		}
	}
	return found
}

func some(members []media.Member) string {
	const most = 5
	var names []string
	for _, m := range members[:min(len(members), most)] {
		names = append(names, fmt.Sprintf("%.200q", m.Path))
	}
	if len(members) > most {
		names = append(names, fmt.Sprintf("and %d more", len(members)-most))
	}
	return strings.Join(names, ", ")
}
