package describe

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"github.com/attache/attache/pkg/media"
)

// askBedrock needs bedrock:InvokeModel.
func (m *Model) askBedrock(ctx context.Context, picture media.Image) (a answer, _ error) {
	cfg, err := m.access.AWS(ctx)
	if err != nil {
		return a, err
	}
	out, err := bedrockruntime.NewFromConfig(cfg).Converse(ctx, &bedrockruntime.ConverseInput{
		ModelId:         &m.name,
		InferenceConfig: &types.InferenceConfiguration{MaxTokens: new(int32(mostTokens))},
		Messages: []types.Message{{Role: types.ConversationRoleUser, Content: []types.ContentBlock{
			&types.ContentBlockMemberImage{Value: types.ImageBlock{
				Format: types.ImageFormat(strings.TrimPrefix(picture.MIME, "image/")),
				Source: &types.ImageSourceMemberBytes{Value: picture.Data},
			}},
			&types.ContentBlockMemberText{Value: prompt},
		}}},
	})
	if err != nil {
		return a, err
	}
	// With any stop reason but these two, the text comes from a guardrail or a filter, not the model.
	a.cut = out.StopReason == types.StopReasonMaxTokens
	if message, ok := out.Output.(*types.ConverseOutputMemberMessage); ok && (a.cut || out.StopReason == types.StopReasonEndTurn) {
		for _, block := range message.Value.Content {
			if text, ok := block.(*types.ContentBlockMemberText); ok {
				a.text += text.Value
			}
		}
	}
	return a, nil
}
