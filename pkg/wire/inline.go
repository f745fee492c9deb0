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
	gaps, err := e.findGaps()
	if err != nil {
		return err
	}
	content, err := fetchOnce(ctx, e.Blobs, fetch)
	if err != nil {
		return err
	}
	for part, inPart := range gaps {
		*part = appendSpans(nil, splitPart(nil, *part, inPart), content)
	}
	e.Blobs = nil
	return nil
}

// AppendJSON appends the Expansion as compact JSON. Unlike [json.Marshal] it
// copies each part as it is, without checking it or escaping <, > and &, and it
// writes a nil list or map as an empty one.
func (e *Expansion) AppendJSON(dst []byte) ([]byte, error) {
	spans, err := e.split(nil)
	return appendSpans(dst, spans, nil), err
}

// AppendInlineJSON gives the bytes of Inline and then AppendJSON, but encodes
// each blob straight into dst, and leaves the Expansion as it is.
func (e *Expansion) AppendInlineJSON(ctx context.Context, dst []byte, fetch func(context.Context, Blob) ([]byte, error)) ([]byte, error) {
	spans, err := e.inlineSpans()
	if err != nil {
		return dst, err
	}
	content, err := fetchOnce(ctx, e.Blobs, fetch)
	if err != nil {
		return dst, err
	}
	return appendSpans(dst, spans, content), nil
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

// span is a piece of finished JSON, and the blob, if any, that follows it.
type span struct {
	json []byte
	blob *Blob
}

// splitPart appends the spans of one part.
func splitPart(spans []span, part []byte, gaps []gap) []span {
	copied := 0
	for _, g := range gaps {
		spans = append(spans, span{part[copied:g.offset], g.blob}, span{json: appendEscaped(nil, []byte(g.blob.Suffix))})
		copied = g.offset
	}
	return append(spans, span{json: part[copied:]})
}

// appendSpans encodes each blob straight into its place.
func appendSpans(dst []byte, spans []span, content map[string]*[]byte) []byte {
	size := 0
	for _, s := range spans {
		if size += len(s.json); s.blob != nil {
			// This is exact for base64, and leaves room for the escapes of ordinary text.
			size += base64.StdEncoding.EncodedLen(len(*content[s.blob.SHA256])) + len(`""`)
		}
	}
	dst = slices.Grow(dst, size)
	for _, s := range spans {
		if dst = append(dst, s.json...); s.blob != nil {
			dst = s.blob.appendEncoded(dst, *content[s.blob.SHA256])
		}
	}
	return dst
}

func (b *Blob) appendEncoded(dst, data []byte) []byte {
	if b.Encoding == EncodingBase64 {
		return appendBase64(dst, data)
	}
	return appendEscaped(dst, data)
}

// appendBase64 uses vector instructions: the standard encoder would take a third of the time
// of an expand call with inline delivery.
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

// inlineSpans lays out the inline answer.
func (e *Expansion) inlineSpans() ([]span, error) {
	gaps, err := e.findGaps()
	if err != nil {
		return nil, err
	}
	inlined := *e
	inlined.Blobs = nil
	return inlined.split(gaps)
}

// split encodes the Expansion, and cuts it at the gaps.
func (e *Expansion) split(gaps map[*json.RawMessage][]gap) ([]span, error) {
	// The frame is the whole response with a one-byte placeholder for each raw value.
	type hole struct {
		end  int
		part *json.RawMessage
	}
	var holes []hole
	leaveHole := jsonv2.MarshalToFunc(func(enc *jsontext.Encoder, part *json.RawMessage) error {
		if len(*part) == 0 {
			return errors.New("a part is empty")
		}
		err := enc.WriteToken(jsontext.Int(0))
		holes = append(holes, hole{int(enc.OutputOffset()), part})
		return err
	})
	frame, err := jsonv2.Marshal(e, json.DefaultOptionsV1(), jsonv2.WithMarshalers(leaveHole),
		jsontext.EscapeForHTML(false), jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false))
	if err != nil {
		return nil, err
	}

	spans, copied := make([]span, 0, 2*len(holes)+1), 0
	for _, h := range holes {
		spans = splitPart(append(spans, span{json: frame[copied : h.end-1]}), *h.part, gaps[h.part])
		copied = h.end
	}
	return append(spans, span{json: frame[copied:]}), nil
}
