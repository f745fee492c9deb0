package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/segmentio/asm/base64"
	"golang.org/x/sync/errgroup"
)

// parallelFetches is how many blobs Inline asks for at a time.
const parallelFetches = 16

// Inline puts the values that linked delivery left out back into the parts,
// and clears Blobs. It calls fetch once for each distinct hash, from several
// goroutines, and does not change the bytes that fetch returns. After an error
// the Expansion is as it was.
func (e *Expansion) Inline(ctx context.Context, fetch func(context.Context, Blob) ([]byte, error)) error {
	f, err := e.fetchFilling(ctx, fetch)
	if err != nil {
		return err
	}
	for part := range f.gaps {
		*part = f.appendPart(make([]byte, 0, f.size(part)), part)
	}
	e.Blobs = nil
	return nil
}

// AppendJSON appends the Expansion as compact JSON. Unlike [json.Marshal] it
// copies each part as it is, without checking it or escaping <, > and &, and it
// writes a nil list or map as an empty one.
func (e *Expansion) AppendJSON(dst []byte) ([]byte, error) {
	return e.appendJSON(dst, filling{})
}

// AppendInlineJSON gives the bytes of Inline and then AppendJSON, but encodes
// each blob straight into dst, and leaves the Expansion as it is.
func (e *Expansion) AppendInlineJSON(ctx context.Context, dst []byte, fetch func(context.Context, Blob) ([]byte, error)) ([]byte, error) {
	f, err := e.fetchFilling(ctx, fetch)
	if err != nil {
		return dst, err
	}
	inlined := *e
	inlined.Blobs = nil
	return inlined.appendJSON(dst, f)
}

// filling is what goes into the parts, and where.
type filling struct {
	gaps    map[*json.RawMessage][]gap // in order
	content map[string]*[]byte         // by hash
}

func (e *Expansion) fetchFilling(ctx context.Context, fetch func(context.Context, Blob) ([]byte, error)) (f filling, err error) {
	if f.gaps, err = e.findGaps(); err == nil {
		f.content, err = fetchOnce(ctx, e.Blobs, fetch)
	}
	return f, err
}

// gap is the place in a part, just before a closing quote, where a blob goes.
type gap struct {
	offset int
	blob   *Blob
}

// findGaps resolves every pointer. Parts are scanned while they are still
// small, so the megabytes are never parsed.
func (e *Expansion) findGaps() (map[*json.RawMessage][]gap, error) {
	parts := e.partsByPointer()
	gaps := map[*json.RawMessage][]gap{}
	for i := range e.Blobs {
		blob := &e.Blobs[i]
		if blob.Encoding != EncodingBase64 && blob.Encoding != EncodingUTF8 {
			return nil, fmt.Errorf("blob %s: unknown encoding %q", blob.SHA256, blob.Encoding)
		}
		for _, pointer := range blob.Pointers {
			part, offset, err := locate(parts, jsontext.Pointer(pointer))
			if err != nil {
				return nil, fmt.Errorf("blob %s: pointer %q: %w", blob.SHA256, pointer, err)
			}
			gaps[part] = append(gaps[part], gap{offset, blob})
		}
	}
	for _, inPart := range gaps {
		slices.SortStableFunc(inPart, func(a, b gap) int { return cmp.Compare(a.offset, b.offset) })
	}
	return gaps, nil
}

func (e *Expansion) partsByPointer() map[jsontext.Pointer]*json.RawMessage {
	parts := map[jsontext.Pointer]*json.RawMessage{}
	add := func(path string, n int, list []json.RawMessage) {
		for m := range list {
			parts[jsontext.Pointer(fmt.Sprintf(path, n, m))] = &list[m]
		}
	}
	for n, item := range e.Items {
		add("/items/%d/parts/%d", n, item.Parts)
	}
	for n, insert := range e.Inserts {
		add("/inserts/%d/messages/%d", n, insert.Messages)
	}
	return parts
}

func locate(parts map[jsontext.Pointer]*json.RawMessage, pointer jsontext.Pointer) (*json.RawMessage, int, error) {
	for outer := pointer; outer != ""; outer = outer.Parent() {
		if part, ok := parts[outer]; ok {
			offset, err := closingQuote(*part, pointer[len(outer):])
			return part, offset, err
		}
	}
	return nil, 0, errors.New("there is no such part")
}

// closingQuote finds the end of the string value at pointer.
func closingQuote(part json.RawMessage, pointer jsontext.Pointer) (int, error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(part))
	for {
		token, err := dec.ReadToken()
		if errors.Is(err, io.EOF) {
			return 0, errors.New("the part has no string there")
		}
		if err != nil {
			return 0, err
		}
		within, count := dec.StackIndex(dec.StackDepth())
		isName := within == '{' && count%2 == 1
		if token.Kind() == '"' && !isName && dec.StackPointer() == pointer {
			return int(dec.InputOffset()) - 1, nil
		}
	}
}

func fetchOnce(ctx context.Context, blobs []Blob, fetch func(context.Context, Blob) ([]byte, error)) (map[string]*[]byte, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelFetches)
	content := make(map[string]*[]byte, len(blobs))
	for _, blob := range blobs {
		if content[blob.SHA256] != nil {
			continue
		}
		data := new([]byte)
		content[blob.SHA256] = data
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				*data, err = fetch(ctx, blob)
			}
			return err
		})
	}
	return content, group.Wait()
}

// size is exact for base64, and leaves room for the escapes of ordinary text.
func (f filling) size(part *json.RawMessage) int {
	size := len(*part)
	for _, g := range f.gaps[part] {
		size += base64.StdEncoding.EncodedLen(len(*f.content[g.blob.SHA256])) + 2*len(g.blob.Suffix) + len(`""`)
	}
	return size
}

// appendPart copies a part, encoding each blob straight into its gap.
func (f filling) appendPart(dst []byte, part *json.RawMessage) []byte {
	copied := 0
	for _, g := range f.gaps[part] {
		dst = append(dst, (*part)[copied:g.offset]...)
		copied = g.offset
		if data := *f.content[g.blob.SHA256]; g.blob.Encoding == EncodingBase64 {
			dst = appendBase64(dst, data)
		} else {
			dst = appendEscaped(dst, data)
		}
		dst = appendEscaped(dst, []byte(g.blob.Suffix))
	}
	return append(dst, (*part)[copied:]...)
}

// appendBase64 uses vector instructions: with the standard encoder, this is a
// third of an inline call.
func appendBase64(dst, data []byte) []byte {
	start, size := len(dst), base64.StdEncoding.EncodedLen(len(data))
	dst = slices.Grow(dst, size)[:start+size]
	base64.StdEncoding.Encode(dst[start:], data)
	return dst
}

// appendEscaped appends text as it stands inside a JSON string.
func appendEscaped(dst, text []byte) []byte {
	start := len(dst)
	// The only error is invalid UTF-8, which has then been replaced.
	dst, _ = jsontext.AppendQuote(dst, text)
	return slices.Delete(dst[:len(dst)-1], start, start+1)
}

func (e *Expansion) appendJSON(dst []byte, f filling) ([]byte, error) {
	// The frame is the answer with a one-byte placeholder for each raw value.
	type hole struct {
		end  int
		part *json.RawMessage
	}
	var holes []hole
	size := 0
	leaveHole := jsonv2.MarshalToFunc(func(enc *jsontext.Encoder, part *json.RawMessage) error {
		if len(*part) == 0 {
			return errors.New("a part is empty")
		}
		err := enc.WriteToken(jsontext.Int(0))
		holes = append(holes, hole{int(enc.OutputOffset()), part})
		size += f.size(part)
		return err
	})
	frame, err := jsonv2.Marshal(e, json.DefaultOptionsV1(), jsonv2.WithMarshalers(leaveHole),
		jsontext.EscapeForHTML(false), jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false))
	if err != nil {
		return dst, err
	}

	dst, copied := slices.Grow(dst, len(frame)+size), 0
	for _, h := range holes {
		dst = f.appendPart(append(dst, frame[copied:h.end-1]...), h.part)
		copied = h.end
	}
	return append(dst, frame[copied:]...), nil
}
