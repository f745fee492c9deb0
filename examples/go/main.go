// This is a small chat backend with attachments, on Amazon Bedrock.
//
//	ATTACHE_URL=http://127.0.0.1:8787 ATTACHE_API_KEY=… AWS_REGION=us-east-1 go run ./examples/go
//
// POST /token gives a browser what it needs to upload. POST /chat takes
// {"conversation", "text", "attachments": [ids]} and answers {"reply", "files"}.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/client/converse"
	"github.com/attache/attache/pkg/wire"
)

func main() {
	files, err := client.New(client.Config{URL: os.Getenv("ATTACHE_URL"), APIKey: os.Getenv("ATTACHE_API_KEY")})
	if err != nil {
		log.Fatal(err)
	}
	aws, err := config.LoadDefaultConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	// A real app calls For on each request, with the id of the signed-in user.
	b := newBackend(files.For("demo"), bedrockruntime.NewFromConfig(aws), cmp.Or(os.Getenv("MODEL"), "us.anthropic.claude-sonnet-4-6"))
	log.Print("listening on http://127.0.0.1:8080")
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", b))
}

type backend struct {
	files   *client.Client
	bedrock *bedrockruntime.Client
	modelID string

	mu        sync.Mutex
	histories map[string][]converse.Message // a real app has a database
}

func newBackend(files *client.Client, bedrock *bedrockruntime.Client, modelID string) http.Handler {
	b := &backend{files: files, bedrock: bedrock, modelID: modelID, histories: map[string][]converse.Message{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		token, err := files.CreateToken(r.Context(), wire.TokenRequest{})
		respond(w, token, err)
	})
	mux.HandleFunc("POST /chat", func(w http.ResponseWriter, r *http.Request) {
		var m chatMessage
		if json.NewDecoder(r.Body).Decode(&m) != nil || m.Conversation == "" || len(m.content()) == 0 {
			http.Error(w, "want a conversation, and text or attachments", http.StatusBadRequest)
			return
		}
		answer, err := b.chat(r.Context(), m)
		respond(w, answer, err)
	})
	return http.NewCrossOriginProtection().Handler(mux)
}

type chatMessage struct {
	Conversation string
	Text         string
	Attachments  []string
}

// content holds references, and so does the history: never a file's bytes.
func (m chatMessage) content() []types.ContentBlock {
	var content []types.ContentBlock
	for _, id := range m.Attachments {
		content = append(content, converse.Ref(id))
	}
	if strings.TrimSpace(m.Text) != "" {
		content = append(content, &types.ContentBlockMemberText{Value: m.Text})
	}
	return content
}

type chatAnswer struct {
	Reply string `json:"reply"`
	// Files lets the page tell the user what the model saw.
	Files []wire.Delivery `json:"files"`
}

func (b *backend) chat(ctx context.Context, m chatMessage) (*chatAnswer, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	model, err := b.files.Model(ctx, client.ModelQuery{Name: "bedrock/" + b.modelID})
	if err != nil {
		return nil, err
	}
	history := append(slices.Clone(b.histories[m.Conversation]), converse.Message{Role: types.ConversationRoleUser, Content: m.content()})
	for range 10 {
		reply, expansion, err := b.callModel(ctx, model, m.Conversation, history)
		if err != nil {
			return nil, err
		}
		history = append(history, reply)

		var answer chatAnswer
		var results []types.ContentBlock
		for _, block := range reply.Content {
			switch block := block.(type) {
			case *types.ContentBlockMemberToolUse:
				results = append(results, converse.ReadResult(block.Value))
			default:
				answer.Reply += textOf(block)
			}
		}
		if len(results) == 0 {
			for _, item := range expansion.Items {
				answer.Files = append(answer.Files, item.Delivery)
			}
			b.histories[m.Conversation] = history
			return &answer, nil
		}
		history = append(history, converse.Message{Role: types.ConversationRoleUser, Content: results})
	}
	return nil, errors.New("the model kept reading")
}

func (b *backend) callModel(ctx context.Context, model wire.Model, conversation string, history []converse.Message) (converse.Message, *wire.Expansion, error) {
	readTool, err := converse.Tool(model.ReadTool)
	if err != nil {
		return converse.Message{}, nil, err
	}
	request, err := converse.Expand(ctx, b.files, wire.ExpandRequest{Model: model.Name, Conversation: conversation, ReadTool: true}, history)
	if err != nil {
		return converse.Message{}, nil, err
	}
	out, err := b.bedrock.Converse(ctx, &bedrockruntime.ConverseInput{
		ModelId:    &b.modelID,
		Messages:   request.Messages,
		System:     []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: model.Instructions}},
		ToolConfig: &types.ToolConfiguration{Tools: []types.Tool{readTool}},
	})
	if err != nil {
		return converse.Message{}, nil, err
	}
	reply, ok := out.Output.(*types.ConverseOutputMemberMessage)
	if !ok {
		return converse.Message{}, nil, errors.New("the model sent no message")
	}
	return converse.Message{Role: reply.Value.Role, Content: reply.Value.Content, Prefix: request.Prefix}, request.Expansion, nil
}

// textOf includes cited text, which is how Claude answers about a PDF.
func textOf(block types.ContentBlock) (text string) {
	switch block := block.(type) {
	case *types.ContentBlockMemberText:
		return block.Value
	case *types.ContentBlockMemberCitationsContent:
		for _, cited := range block.Value.Content {
			if cited, ok := cited.(*types.CitationGeneratedContentMemberText); ok {
				text += cited.Value
			}
		}
	}
	return text
}

func respond(w http.ResponseWriter, answer any, err error) {
	if err != nil {
		log.Print(err)
		http.Error(w, "something went wrong; see the backend's log", http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // fails only if the browser has gone
}
