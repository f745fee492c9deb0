package converse

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/media/excerpt"
	"github.com/attache/attache/pkg/wire"
)

// Message is a message of a chat history. Its content may hold the blocks that
// [Ref], [ToolResultRef] and [ReadResult] make.
type Message struct {
	Role    types.ConversationRole
	Content []types.ContentBlock
	// Prefix is, for a reply, the Prefix of the [Request] that produced it. A reply
	// that follows a file and has no Prefix loses its reasoning.
	Prefix string
	// Owner is the user whose files the message has, if not the client's own. Take
	// it from your record of who wrote the message, never from a browser.
	Owner string
}

// Request is what to send to the model.
type Request struct {
	Messages []types.Message
	// ToolChoice is set only in the on_demand mode.
	ToolChoice types.ToolChoice
	// Prefix is to be stored with the reply. If the files before that reply
	// ever change, Expand drops its reasoning, which Claude would reject.
	Prefix string
	// Expansion says how each file is sent, and why.
	Expansion *wire.Expansion
}

// References have types of their own, so no text that a user or a tool writes
// can be taken for one.
type (
	messageRef struct {
		*types.ContentBlockMemberText
		ref wire.Ref
	}
	resultRef struct {
		*types.ToolResultContentBlockMemberText
		ref wire.Ref
	}
)

// Ref stands for a file in a message.
func Ref(id string) types.ContentBlock { return RefOf("", id) }

// RefOf is Ref for a file whose owner differs from the message's Owner, such as a file in a
// project's library.
func RefOf(owner, id string) types.ContentBlock {
	return messageRef{&types.ContentBlockMemberText{Value: refText(id)}, wire.Ref{ID: id, Owner: owner}}
}

// Read stands, in a user's message, for a read that the app makes itself: of a
// file that is earlier in the history, or a search of [wire.AllFiles]. It serves a
// model that has no tools.
func Read(id string, arguments map[string]any) types.ContentBlock {
	if arguments == nil {
		arguments = map[string]any{} // nil would attach the file
	}
	return messageRef{&types.ContentBlockMemberText{Value: refText(id)}, wire.Ref{ID: id, Read: arguments}}
}

// ToolResultRef stands for a file in the result of one of the caller's tools.
func ToolResultRef(id string) types.ToolResultContentBlock {
	return newResultRef(wire.Ref{ID: id, In: wire.InToolResult})
}

// ReadResult is the tool result that answers a call of read_attachment.
func ReadResult(call types.ToolUseBlock) types.ContentBlock {
	var arguments []byte
	if call.Input != nil {
		arguments, _ = call.Input.MarshalSmithyDocument() // unreadable arguments become a note
	}
	return &types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{
		ToolUseId: call.ToolUseId,
		Content:   []types.ToolResultContentBlock{newResultRef(client.ReadRef(0, arguments))},
	}}
}

func newResultRef(ref wire.Ref) resultRef {
	return resultRef{&types.ToolResultContentBlockMemberText{Value: refText(ref.ID)}, ref}
}

func refText(id string) string { return wire.RefPrefix + wire.ParseRef(id) }

// Expand returns the history with parts in place of its references, inserts
// placed and stale reasoning dropped. It fills in req's Refs and Format, adds
// the history's text to its RestTokens, and does not change history.
func Expand(ctx context.Context, c *client.Client, req wire.ExpandRequest, history []Message) (*Request, error) {
	req.Refs, req.Format = refsOf(history), wire.BedrockConverse
	req.RestTokens += tokensOf(history)
	expansion, err := c.Expand(ctx, req)
	if err != nil {
		return nil, err
	}
	request := &Request{Expansion: expansion, Prefix: hashBefore(expansion.Prefixes, len(history))}
	if request.Messages, err = assemble(history, expansion); err != nil {
		return nil, err
	}
	if request.ToolChoice, err = ToolChoice(expansion.ToolChoice); err != nil {
		return nil, err
	}
	return request, nil
}

func refsOf(history []Message) []wire.Ref {
	var refs []wire.Ref
	// Converse merges a user's messages until the next reply.
	afterResults := false
	for turn, message := range history {
		afterResults = message.hasResults() || afterResults && message.Role == types.ConversationRoleUser
		add := func(ref wire.Ref) {
			ref.Turn, ref.Owner = turn, cmp.Or(ref.Owner, message.Owner)
			refs = append(refs, ref)
		}
		for _, block := range message.Content {
			switch block := block.(type) {
			case messageRef:
				if afterResults {
					block.ref.In = wire.AfterToolResult
				}
				add(block.ref)
			case *types.ContentBlockMemberToolResult:
				for _, inner := range block.Value.Content {
					if inner, ok := inner.(resultRef); ok {
						add(inner.ref)
					}
				}
			}
		}
	}
	return refs
}

// tokensOf estimates the text of messages and of tool results.
func tokensOf(history []Message) (total int) {
	add := func(text string) {
		tokens, _ := excerpt.Measure(text)
		total += tokens
	}
	for _, message := range history {
		for _, block := range message.Content {
			switch block := block.(type) {
			case *types.ContentBlockMemberText:
				add(block.Value)
			case *types.ContentBlockMemberToolResult:
				for _, inner := range block.Value.Content {
					if text, ok := inner.(*types.ToolResultContentBlockMemberText); ok {
						add(text.Value)
					}
				}
			}
		}
	}
	return total
}

func (m Message) hasResults() bool {
	return slices.ContainsFunc(m.Content, func(block types.ContentBlock) bool {
		_, ok := block.(*types.ContentBlockMemberToolResult)
		return ok
	})
}

func assemble(history []Message, expansion *wire.Expansion) ([]types.Message, error) {
	items, inserts := itemQueue(expansion.Items), expansion.Inserts
	var messages []types.Message
	for turn, message := range history {
		content, err := items.fillMessage(message.Content)
		if err != nil {
			return nil, err
		}
		if message.Prefix != hashBefore(expansion.Prefixes, turn) {
			content = slices.DeleteFunc(content, isReasoning)
		}
		if len(content) > 0 {
			messages = append(messages, types.Message{Role: message.Role, Content: content})
		}
		if turn+1 < len(history) && history[turn+1].hasResults() {
			continue // Nothing may come between the results of parallel calls.
		}
		for ; len(inserts) > 0 && inserts[0].AfterTurn <= turn; inserts = inserts[1:] {
			inserted, err := Messages(inserts[0].Messages)
			if err != nil {
				return nil, err
			}
			messages = append(messages, inserted...)
		}
	}
	return messages, nil
}

// hashBefore is the hash of all the parts that come before a turn, and is empty if there are none.
func hashBefore(prefixes []wire.Prefix, turn int) string {
	for _, prefix := range slices.Backward(prefixes) {
		if prefix.Turn < turn {
			return prefix.Hash
		}
	}
	return ""
}

func isReasoning(block types.ContentBlock) bool {
	_, ok := block.(*types.ContentBlockMemberReasoningContent)
	return ok
}

// itemQueue hands out items in the order in which refsOf met their references.
type itemQueue []wire.Item

func (q *itemQueue) next() wire.Item {
	item := (*q)[0]
	*q = (*q)[1:]
	return item
}

func (q *itemQueue) fillMessage(blocks []types.ContentBlock) ([]types.ContentBlock, error) {
	return flatMap(blocks, func(block types.ContentBlock) ([]types.ContentBlock, error) {
		switch block := block.(type) {
		case messageRef:
			return Content(q.next().Parts)
		case *types.ContentBlockMemberToolResult:
			result := *block
			var err error
			result.Value.Content, err = q.fillToolResult(block.Value.Content)
			return []types.ContentBlock{&result}, err
		}
		return []types.ContentBlock{block}, nil
	})
}

func (q *itemQueue) fillToolResult(blocks []types.ToolResultContentBlock) ([]types.ToolResultContentBlock, error) {
	return flatMap(blocks, func(block types.ToolResultContentBlock) ([]types.ToolResultContentBlock, error) {
		if _, ok := block.(resultRef); ok {
			return ToolResultContent(q.next().Parts)
		}
		return []types.ToolResultContentBlock{block}, nil
	})
}

func flatMap[T any](values []T, replace func(T) ([]T, error)) ([]T, error) {
	all := make([]T, 0, len(values))
	for _, value := range values {
		replaced, err := replace(value)
		if err != nil {
			return nil, err
		}
		all = append(all, replaced...)
	}
	return all, nil
}
