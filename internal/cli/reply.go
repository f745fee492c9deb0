package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"github.com/attache/attache/pkg/client/converse"
)

// reply is a streamed message, put back together.
type reply struct {
	message converse.Message
	stop    types.StopReason
}

// readReply reads a stream to its end, and prints its text on the way.
func readReply(stream *bedrockruntime.ConverseStreamEventStream, w io.Writer) (reply, error) {
	defer stream.Close()
	r := reply{message: converse.Message{Role: types.ConversationRoleAssistant}}
	blocks := streamedBlocks{}
	midLine := false
	for event := range stream.Events() {
		switch event := event.(type) {
		case *types.ConverseStreamOutputMemberContentBlockStart:
			if call, ok := event.Value.Start.(*types.ContentBlockStartMemberToolUse); ok {
				blocks.at(event.Value.ContentBlockIndex).call = &call.Value
			}
		case *types.ConverseStreamOutputMemberContentBlockDelta:
			if text := blocks.at(event.Value.ContentBlockIndex).add(event.Value.Delta); text != "" {
				if _, err := io.WriteString(w, safeText(text)); err != nil {
					return r, err
				}
				midLine = !strings.HasSuffix(text, "\n")
			}
		case *types.ConverseStreamOutputMemberMessageStop:
			r.stop = event.Value.StopReason
		}
	}
	if midLine {
		fmt.Fprintln(w)
	}
	for _, index := range slices.Sorted(maps.Keys(blocks)) {
		if block := blocks[index].content(); block != nil {
			r.message.Content = append(r.message.Content, block)
		}
	}
	return r, stream.Err()
}

type streamedBlocks map[int32]*streamedBlock

func (s streamedBlocks) at(index *int32) *streamedBlock {
	i := aws.ToInt32(index)
	if s[i] == nil {
		s[i] = &streamedBlock{}
	}
	return s[i]
}

// streamedBlock is text, a tool call or reasoning.
type streamedBlock struct {
	text      strings.Builder
	call      *types.ToolUseBlockStart
	arguments strings.Builder
	reasoning strings.Builder
	signature *string
	redacted  []byte
}

// add takes in a delta, and returns what it adds to the answer's text.
func (b *streamedBlock) add(delta types.ContentBlockDelta) string {
	switch delta := delta.(type) {
	case *types.ContentBlockDeltaMemberText:
		b.text.WriteString(delta.Value)
		return delta.Value
	case *types.ContentBlockDeltaMemberToolUse:
		b.arguments.WriteString(aws.ToString(delta.Value.Input))
	case *types.ContentBlockDeltaMemberReasoningContent:
		switch delta := delta.Value.(type) {
		case *types.ReasoningContentBlockDeltaMemberText:
			b.reasoning.WriteString(delta.Value)
		case *types.ReasoningContentBlockDeltaMemberSignature:
			b.signature = new(aws.ToString(b.signature) + delta.Value)
		case *types.ReasoningContentBlockDeltaMemberRedactedContent:
			b.redacted = append(b.redacted, delta.Value...)
		}
	}
	return ""
}

// content is nil for blank text, which Bedrock sends but does not take back.
func (b *streamedBlock) content() types.ContentBlock {
	switch {
	case b.call != nil:
		var input map[string]any
		if json.Unmarshal([]byte(b.arguments.String()), &input) != nil || input == nil {
			input = map[string]any{} // the result then tells the model what is missing
		}
		return &types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{
			Name: b.call.Name, ToolUseId: b.call.ToolUseId, Input: document.NewLazyDocument(input),
		}}
	case b.redacted != nil:
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberRedactedContent{Value: b.redacted}}
	case b.reasoning.Len() > 0 || b.signature != nil:
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberReasoningText{
			Value: types.ReasoningTextBlock{Text: new(b.reasoning.String()), Signature: b.signature},
		}}
	case strings.TrimSpace(b.text.String()) != "":
		return &types.ContentBlockMemberText{Value: b.text.String()}
	}
	return nil
}
