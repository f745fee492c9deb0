package media

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxModelBytes is the largest image that every provider accepts.
const MaxModelBytes = 3_750_000

// ReadingTime is how long a document is read, on a whole core, before the reader
// settles for the text so far. It is shorter than the sandbox's time limit.
const ReadingTime = 12 * time.Second

// Limits says which files are accepted, and how large a model copy is.
type Limits struct {
	// MaxBytes holds the largest file of each accepted kind. A kind that is
	// not in it is refused.
	MaxBytes map[Kind]int64
	// MaxPixels bounds width times height, as the header gives them.
	MaxPixels int64
	// MaxDimension bounds the long edge of a model copy.
	MaxDimension int
}

// DefaultLimits accepts every kind.
func DefaultLimits() Limits {
	return Limits{
		MaxBytes:     defaultSizes(),
		MaxPixels:    260_000_000,
		MaxDimension: 1568,
	}
}

// Largest is the size above which no file of any kind is accepted.
func (l Limits) Largest() int64 {
	return slices.Max(append(slices.Collect(maps.Values(l.MaxBytes)), 0))
}

// Narrow returns the limits for files of at most maxBytes, unless that is 0, and
// of these kinds only, unless there are none.
func (l Limits) Narrow(maxBytes int64, kinds []Kind) Limits {
	wide := l.MaxBytes
	l.MaxBytes = make(map[Kind]int64, len(wide))
	for kind, most := range wide {
		if len(kinds) == 0 || slices.Contains(kinds, kind) {
			l.MaxBytes[kind] = min(most, cmp.Or(maxBytes, most))
		}
	}
	return l
}

// Admit returns why a file of this kind and size is refused, or nil.
func (l Limits) Admit(kind Kind, size int64) *Refusal {
	most, accepted := l.MaxBytes[kind]
	switch {
	case size == 0:
		return Refuse(EmptyFile, "the file is empty")
	case !accepted:
		return Refuse(UnsupportedMedia, "%s files are not accepted here; the accepted kinds are %s", kind, l.kindList())
	case size > most:
		return Refuse(TooLarge, "the file is %s, and the limit for %s files is %s", FormatSize(size), kind, FormatSize(most))
	}
	return nil
}

func (l Limits) kindList() string {
	var names []string
	for _, kind := range Kinds() {
		if _, accepted := l.MaxBytes[kind]; accepted {
			names = append(names, string(kind))
		}
	}
	return strings.Join(names, ", ")
}

// FormatSize writes a number of bytes for a person, in decimal units.
func FormatSize(bytes int64) string {
	if bytes == 1 {
		return "1 byte"
	}
	if bytes < 1000 {
		return fmt.Sprintf("%d bytes", bytes)
	}
	units := []string{"kB", "MB", "GB", "TB"}
	value := float64(bytes) / 1000
	for value >= 999.95 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") + " " + units[0]
}
