// Package parts writes a plan in a provider's request format. It is pure, and
// never sees a file's content: every stored object is left as a [wire.Blob],
// which [wire.Expansion.Inline] puts back.
package parts

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"strconv"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// Build writes a plan's answer in the linked form. url says where a client can
// fetch one of a file's objects.
func Build(plan *policy.Plan, url func(fileID string, object media.Object) string) wire.Expansion {
	items := plan.Items
	b := builder{
		target: plan.Target, dialect: plan.Target.Dialect, url: url,
		blobs: map[blobKey]int{}, history: sha256.New(),
		answer: wire.Expansion{
			Format: plan.Target.Format,
			Items:  make([]wire.Item, 0, len(items)), Inserts: []wire.Insert{}, Prefixes: []wire.Prefix{},
			Usage: wire.Usage{ByKind: map[media.Kind]int{}, MaxTokens: plan.MaxTokens, MaxBytes: plan.MaxBytes},
		},
	}
	for i, item := range items {
		b.addItem(item)
		if i+1 == len(items) || items[i+1].Turn != item.Turn {
			b.endTurn(item.Turn)
		}
	}
	b.answer.Warnings = plan.Warnings(b.answer.Usage)
	if b.dialect.Traits().ContextSize {
		b.answer.NumCtx = plan.ContextFor(b.answer.Usage.Tokens)
	}
	if fields := b.dialect.Traits().RequestFields; fields != "" {
		b.answer.RequestFields = json.RawMessage(fields)
	}
	if plan.MustRead() {
		b.answer.ToolChoice = json.RawMessage(b.dialect.ForceRead())
	}
	return b.answer
}

type builder struct {
	target  profile.Target
	dialect dialect.Dialect
	url     func(string, media.Object) string
	answer  wire.Expansion

	// blobs finds each of the answer's blobs.
	blobs map[blobKey]int
	// history is the hash of all that has been written.
	history hash.Hash
	// moved holds the turn's parts that go after its tool results.
	moved []dialect.Part
}

type blobKey struct{ sha256, encoding, suffix string }

func (b *builder) addItem(item policy.Item) {
	index := len(b.answer.Items)
	out := wire.Item{ID: item.ID, Delivery: item.Delivery, Parts: make([]json.RawMessage, len(item.Pieces))}
	at := dialect.Position{Turn: item.Turn, Ref: index}
	for i, piece := range item.Pieces {
		out.Parts[i] = b.record(b.write(piece, &at), "/items/", index, "/parts/", i)
	}
	for _, piece := range item.Moved {
		b.moved = append(b.moved, b.write(piece, &at))
	}
	b.history.Write([]byte{'\n'})
	b.answer.Items = append(b.answer.Items, out)

	usage := &b.answer.Usage
	usage.Tokens += item.Tokens
	usage.Bytes += item.Bytes
	usage.ByKind[item.Kind] += item.Tokens
}

// write writes a piece, and advances the position at.
func (b *builder) write(piece dialect.Piece, at *dialect.Position) dialect.Part {
	if piece.Block == dialect.Text {
		return b.dialect.Text(piece)
	}
	part := b.dialect.Media(piece, *at)
	if piece.Block == dialect.PDF {
		at.PDFs++
	}
	return part
}

func (b *builder) endTurn(turn int) {
	if len(b.moved) > 0 {
		var messages []dialect.Part
		if b.target.Abilities.Spacer {
			messages = append(messages, b.dialect.Assistant(wording.Spacer))
		}
		lead := b.dialect.Text(dialect.Piece{Text: wording.MovedLead})
		messages = append(messages, b.dialect.User(append([]dialect.Part{lead}, b.moved...))...)
		insert := wire.Insert{AfterTurn: turn}
		for i, message := range messages {
			insert.Messages = append(insert.Messages, b.record(message, "/inserts/", len(b.answer.Inserts), "/messages/", i))
		}
		b.answer.Inserts, b.moved = append(b.answer.Inserts, insert), nil
	}
	b.history.Write([]byte{'\f'})
	b.answer.Prefixes = append(b.answer.Prefixes, wire.Prefix{Turn: turn, Hash: hex.EncodeToString(b.history.Sum(nil)[:16])})
}

// record hashes a part, and lists its gaps under the JSON pointer that is built from the
// other arguments.
func (b *builder) record(p dialect.Part, outer string, i int, inner string, j int) json.RawMessage {
	raw := json.RawMessage(p.JSON)
	b.history.Write(raw)
	for _, g := range p.Gaps {
		key := blobKey{g.Piece.Object.SHA256, wire.EncodingBase64, g.Piece.Suffix}
		if g.Piece.Block == dialect.Text {
			key.encoding = wire.EncodingUTF8
		}
		b.history.Write([]byte(key.sha256 + key.suffix + "\x00"))
		at, listed := b.blobs[key]
		if !listed {
			at = len(b.answer.Blobs)
			b.blobs[key] = at
			b.answer.Blobs = append(b.answer.Blobs, wire.Blob{
				SHA256: key.sha256, Size: g.Piece.Object.Size, URL: b.url(g.Piece.FileID, g.Piece.Object),
				Encoding: key.encoding, Suffix: key.suffix,
			})
		}
		blob := &b.answer.Blobs[at]
		blob.Pointers = append(blob.Pointers, outer+strconv.Itoa(i)+inner+strconv.Itoa(j)+g.Pointer)
	}
	return raw
}
