package media

import "io"

// Patch overwrites Size bytes of a file. The new bytes are With, padded with
// zeros.
type Patch struct {
	Offset int64  `json:"offset"`
	Size   int64  `json:"size"`
	With   []byte `json:"with,omitempty"`
}

// Patched reads a file from its start, with the patches applied. They are in
// order, and do not overlap.
func Patched(file io.Reader, patches []Patch) io.Reader {
	return &patchedReader{file: file, patches: patches}
}

type patchedReader struct {
	file    io.Reader
	offset  int64
	patches []Patch
}

func (r *patchedReader) Read(buf []byte) (int, error) {
	n, err := r.file.Read(buf)
	start, end := r.offset, r.offset+int64(n)
	for len(r.patches) > 0 && r.patches[0].Offset < end {
		p := r.patches[0]
		from, to := max(p.Offset, start), min(p.Offset+p.Size, end)
		target := buf[from-start : max(to, from)-start]
		clear(target)
		copy(target, p.With[min(from-p.Offset, int64(len(p.With))):])
		if p.Offset+p.Size > end {
			break
		}
		r.patches = r.patches[1:]
	}
	r.offset = end
	return n, err
}
