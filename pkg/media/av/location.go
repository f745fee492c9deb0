package av

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/media"
)

// The search for a location has its own budget of reads and steps. Each tag and each patch is
// a step, and so is a stretch of bytes that is looked through.
const (
	maxSearchReads = 256
	maxSearchSteps = 1 << 20
	bytesPerStep   = 256
	// maxTag is the most that is read in one piece, and fits any FLAC block.
	maxTag = 17 << 20
)

// blanker gathers the patches that take the location out of a file. They move
// nothing, so every offset in the file stays true.
type blanker struct {
	*file
	patches []media.Patch
	steps   int
}

// step counts a piece of work, and reports whether the search may go on.
func (b *blanker) step() bool {
	b.steps++
	b.spent = b.spent || b.steps > maxSearchSteps
	return !b.spent
}

// overwrite replaces a stretch of the file with a prefix, and then zeros.
func (b *blanker) overwrite(start, end int64, prefix string) {
	if end = min(end, b.size); start >= 0 && start < end && b.step() {
		p := media.Patch{Offset: start, Size: end - start}
		p.With = append(p.With, prefix[:min(int64(len(prefix)), p.Size)]...)
		b.patches = append(b.patches, p)
	}
}

// edit lets change blank a copy of a span, and patches what it changed.
func (b *blanker) edit(s span, change func(fields)) {
	before := b.read(s)
	after := slices.Clone(before)
	change(after)
	b.differ(s.start, before, after)
}

func (b *blanker) differ(offset int64, before, after fields) {
	first, last := 0, len(before)
	for first < last && before[first] == after[first] {
		first++
	}
	for first < last && before[last-1] == after[last-1] {
		last--
	}
	b.overwrite(offset+int64(first), offset+int64(last), string(bytes.TrimRight(after[first:last], "\x00")))
}

// read returns a span's bytes. A span that is too long ends the search.
func (b *blanker) read(s span) (data fields) {
	end := min(s.end, b.size)
	b.spent = b.spent || end-s.start > maxTag
	for at := s.start; at < end && b.step(); at += blockSize {
		data = append(data, b.at(at, end-at)...)
	}
	b.steps += len(data) / bytesPerStep
	return data
}

// holdsLocation looks through a span whose layout is not known. Of a very long span it reads
// only both ends, where a picture keeps its metadata.
func (b *blanker) holdsLocation(s span) bool {
	if s.end = min(s.end, b.size); s.end-s.start > maxTag/4 {
		return b.holdsLocation(span{start: s.start, end: s.start + blockSize}) || b.holdsLocation(span{start: s.end - blockSize, end: s.end})
	}
	return hasLocation(b.read(s))
}

// ordered returns the patches by offset. Zeros that touch become one patch, and
// where a damaged file makes two overlap, the first wins.
func (b *blanker) ordered() (patches []media.Patch) {
	slices.SortStableFunc(b.patches, func(p, q media.Patch) int { return cmp.Compare(p.Offset, q.Offset) })
	for _, p := range b.patches {
		if n := len(patches); n > 0 {
			last := &patches[n-1]
			if end := last.Offset + last.Size; p.Offset < end || p.Offset == end && p.With == nil {
				last.Size = max(end, p.Offset+p.Size) - last.Offset
				continue
			}
		}
		patches = append(patches, p)
	}
	return patches
}
