// Package converse gives Attaché's parts the types of the AWS SDK's Bedrock Converse API.
// [Expand] converts a whole history. [Content], [ToolResultContent] and [Messages] are for a
// caller that places the parts itself.
//
// A field that this package does not know is an error, never dropped: the model
// must get what the expansion says it got.
package converse

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
)

// Content converts the parts of an item that go into a message.
func Content(parts []json.RawMessage) ([]types.ContentBlock, error) {
	return convertAll(parts, block.content)
}

// ToolResultContent converts the parts of an item that go into a tool result.
func ToolResultContent(parts []json.RawMessage) ([]types.ToolResultContentBlock, error) {
	return convertAll(parts, block.toolResultContent)
}

// Messages converts the messages of an insert.
func Messages(messages []json.RawMessage) ([]types.Message, error) {
	return convertAll(messages, func(m message) (types.Message, error) {
		content, err := Content(m.Content)
		return types.Message{Role: m.Role, Content: content}, err
	})
}

func convertAll[From, To any](values []json.RawMessage, convert func(From) (To, error)) ([]To, error) {
	all := make([]To, len(values))
	for i, value := range values {
		var from From
		err := decode(value, &from)
		if err == nil {
			all[i], err = convert(from)
		}
		if err != nil {
			return nil, fmt.Errorf("part %d: %w", i, err)
		}
	}
	return all, nil
}

func decode(value json.RawMessage, into any) error {
	err := jsonv2.Unmarshal(value, into, jsonv2.RejectUnknownMembers(true), jsonv2.MatchCaseInsensitiveNames(true))
	if err != nil {
		return fmt.Errorf("not in the bedrock-converse format: %w", err)
	}
	return nil
}

type message struct {
	Role    types.ConversationRole
	Content []json.RawMessage
}

// block is a union: one field is set.
type block struct {
	Text     *string
	Image    *inlineMedia[types.ImageFormat]
	Video    *inlineMedia[types.VideoFormat]
	Audio    *inlineMedia[types.AudioFormat]
	Document *documentBlock
}

type inlineMedia[Format any] struct {
	Format Format
	Source struct{ Bytes []byte }
}

type documentBlock struct {
	Format    types.DocumentFormat
	Source    struct{ Bytes []byte }
	Name      *string
	Context   *string
	Citations *types.CitationsConfig
}

func (b block) content() (types.ContentBlock, error) {
	switch {
	case b.Text != nil:
		return &types.ContentBlockMemberText{Value: *b.Text}, nil
	case b.Image != nil:
		return &types.ContentBlockMemberImage{Value: types.ImageBlock{
			Format: b.Image.Format, Source: &types.ImageSourceMemberBytes{Value: b.Image.Source.Bytes},
		}}, nil
	case b.Video != nil:
		return &types.ContentBlockMemberVideo{Value: types.VideoBlock{
			Format: b.Video.Format, Source: &types.VideoSourceMemberBytes{Value: b.Video.Source.Bytes},
		}}, nil
	case b.Audio != nil:
		return &types.ContentBlockMemberAudio{Value: types.AudioBlock{
			Format: b.Audio.Format, Source: &types.AudioSourceMemberBytes{Value: b.Audio.Source.Bytes},
		}}, nil
	case b.Document != nil:
		d := b.Document
		return &types.ContentBlockMemberDocument{Value: types.DocumentBlock{
			Format: d.Format, Source: &types.DocumentSourceMemberBytes{Value: d.Source.Bytes},
			Name: d.Name, Context: d.Context, Citations: d.Citations,
		}}, nil
	}
	return nil, errors.New("the block is empty")
}

func (b block) toolResultContent() (types.ToolResultContentBlock, error) {
	content, err := b.content()
	switch content := content.(type) {
	case *types.ContentBlockMemberText:
		return &types.ToolResultContentBlockMemberText{Value: content.Value}, nil
	case *types.ContentBlockMemberImage:
		return &types.ToolResultContentBlockMemberImage{Value: content.Value}, nil
	case *types.ContentBlockMemberVideo:
		return &types.ToolResultContentBlockMemberVideo{Value: content.Value}, nil
	case *types.ContentBlockMemberDocument:
		return &types.ToolResultContentBlockMemberDocument{Value: content.Value}, nil
	case *types.ContentBlockMemberAudio:
		return nil, errors.New("a tool result takes no audio")
	}
	return nil, err
}
