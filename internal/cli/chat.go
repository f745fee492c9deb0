package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/spf13/cobra"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/client/converse"
	"github.com/attache/attache/pkg/wire"
)

// maxRounds bounds what one question can cost.
const maxRounds = 20

// chat is one question to a Bedrock model, with the read_attachment loop.
type chat struct {
	cmd          *cobra.Command
	files        *client.Client
	bedrock      *bedrockruntime.Client
	model        string
	conversation string

	history []converse.Message
	system  []types.SystemContentBlock
	tool    types.Tool // nil when the model is not given one
	// names and told serve to tell the user, once, how each reference went.
	names map[string]string
	told  map[int]wire.Delivery
}

func (c *chat) answer(question string, files []wire.Attachment) error {
	if err := c.begin(question, files); err != nil {
		return err
	}
	for round := range maxRounds {
		r, err := c.send()
		if round == 0 && c.tool != nil && refusesTools(err) {
			warn(c.cmd, "this model cannot use the %s tool here, so it is sent the files up front", wire.ReadToolName)
			c.system, c.tool = nil, nil
			r, err = c.send()
		}
		if err != nil {
			return err
		}
		switch r.stop {
		case types.StopReasonEndTurn, types.StopReasonStopSequence:
			return nil
		case types.StopReasonToolUse:
			c.history = append(c.history, r.message, toolResults(r.message))
		default:
			return fmt.Errorf("the answer is not complete: %s", cmp.Or(r.stop, "the stream broke off"))
		}
	}
	return fmt.Errorf("the model was still reading after %d rounds", maxRounds)
}

func (c *chat) begin(question string, files []wire.Attachment) error {
	c.names, c.told = map[string]string{}, map[int]wire.Delivery{}
	var content []types.ContentBlock
	for _, file := range files {
		c.names[file.ID] = file.Name
		content = append(content, converse.Ref(file.ID))
	}
	content = append(content, &types.ContentBlockMemberText{Value: question})
	c.history = []converse.Message{{Role: types.ConversationRoleUser, Content: content}}
	if len(files) == 0 {
		return nil
	}
	model, err := c.files.Model(c.cmd.Context(), client.ModelQuery{Name: c.model, Format: wire.BedrockConverse})
	if err != nil {
		return err
	}
	c.system = []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: model.Instructions}}
	c.tool, err = converse.Tool(model.ReadTool)
	return err
}

// send expands the history, calls the model and prints its text as it comes.
func (c *chat) send() (reply, error) {
	ctx := c.cmd.Context()
	request, err := converse.Expand(ctx, c.files,
		wire.ExpandRequest{Model: c.model, Conversation: c.conversation, ReadTool: c.tool != nil}, c.history)
	if err != nil {
		return reply{}, err
	}
	c.tell(request.Expansion)

	input := &bedrockruntime.ConverseStreamInput{
		ModelId: new(strings.TrimPrefix(c.model, bedrockHost)), Messages: request.Messages, System: c.system,
	}
	if c.tool != nil {
		input.ToolConfig = &types.ToolConfiguration{Tools: []types.Tool{c.tool}}
	}
	out, err := c.bedrock.ConverseStream(ctx, input)
	if err != nil {
		return reply{}, err
	}
	r, err := readReply(out.GetStream(), c.cmd.OutOrStdout())
	r.message.Prefix = request.Prefix
	return r, err
}

// tell says what the model is about to see, unless the user has already been told.
func (c *chat) tell(e *wire.Expansion) {
	w := c.cmd.ErrOrStderr()
	if len(c.told) == 0 {
		for _, warning := range e.Warnings {
			warn(c.cmd, "%s", warning.Message)
		}
	}
	for i, item := range e.Items {
		if c.told[i] == item.Delivery {
			continue
		}
		c.told[i] = item.Delivery
		name := cmp.Or(c.names[wire.ParseRef(item.ID)], wire.ReadToolName)
		facts := slices.DeleteFunc([]string{describeForm(item.Delivery), item.Coverage, item.Reason}, func(s string) bool { return s == "" })
		fmt.Fprintln(w, lookOf(w).dim(safeLine(name+": "+strings.Join(facts, "; "))))
	}
}

func toolResults(reply converse.Message) converse.Message {
	results := converse.Message{Role: types.ConversationRoleUser}
	for _, block := range reply.Content {
		if call, ok := block.(*types.ContentBlockMemberToolUse); ok {
			results.Content = append(results.Content, converse.ReadResult(call.Value))
		}
	}
	return results
}

// refusesTools recognises the models, Llama among them, that take no tools
// while streaming, or no system prompt. Bedrock says so only in words.
func refusesTools(err error) bool {
	invalid, ok := errors.AsType[*types.ValidationException](err)
	return ok && (strings.Contains(invalid.ErrorMessage(), "doesn't support tool use") ||
		strings.Contains(invalid.ErrorMessage(), "doesn't support system messages"))
}
