package converse

import (
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
)

// Tool converts a model's ReadTool, the definition of read_attachment.
func Tool(definition json.RawMessage) (types.Tool, error) {
	var tool struct {
		ToolSpec struct {
			Name, Description *string
			InputSchema       struct{ JSON map[string]any }
		}
	}
	if err := decode(definition, &tool); err != nil {
		return nil, err
	}
	spec := tool.ToolSpec
	return &types.ToolMemberToolSpec{Value: types.ToolSpecification{
		Name:        spec.Name,
		Description: spec.Description,
		InputSchema: &types.ToolInputSchemaMemberJson{Value: document.NewLazyDocument(spec.InputSchema.JSON)},
	}}, nil
}

// ToolChoice converts an expansion's ToolChoice, and is nil if there is none.
func ToolChoice(choice json.RawMessage) (types.ToolChoice, error) {
	if len(choice) == 0 {
		return nil, nil
	}
	var union struct {
		Tool      *types.SpecificToolChoice
		Any, Auto *struct{}
	}
	switch err := decode(choice, &union); {
	case err != nil:
		return nil, err
	case union.Tool != nil:
		return &types.ToolChoiceMemberTool{Value: *union.Tool}, nil
	case union.Any != nil:
		return &types.ToolChoiceMemberAny{}, nil
	}
	return &types.ToolChoiceMemberAuto{}, nil
}
