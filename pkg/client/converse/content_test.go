package converse_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"github.com/attache/attache/internal/bedrocktest"
	"github.com/attache/attache/pkg/client/converse"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// carry sends a request through the SDK, and returns it as Bedrock got it.
func carry(t *testing.T, input bedrockruntime.ConverseInput) bedrocktest.Request {
	t.Helper()
	bedrock := bedrocktest.Start(t, func(bedrocktest.Request) bedrocktest.Reply { return bedrocktest.Reply{Text: "ok"} })
	input.ModelId = new("model")
	_, err := bedrock.Client().Converse(t.Context(), &input)
	check(t, err)
	return bedrock.Requests()[0]
}

func wantSameJSON(t *testing.T, got, want any) {
	t.Helper()
	var texts [2][]byte
	var values [2]any
	for i, v := range []any{got, want} {
		var err error
		texts[i], err = json.Marshal(v)
		check(t, err)
		check(t, json.Unmarshal(texts[i], &values[i]))
	}
	if !reflect.DeepEqual(values[0], values[1]) {
		t.Errorf("got  %.2000s\nwant %.2000s", texts[0], texts[1])
	}
}

func TestTheSDKCarriesEverySortOfBlock(t *testing.T) {
	parts := []json.RawMessage{
		[]byte(`{"text":"<é> \"\u001b\n"}`),
		[]byte(`{"image":{"format":"png","source":{"bytes":"/wABAg=="}}}`),
		[]byte(`{"video":{"format":"three_gp","source":{"bytes":"AAE="}}}`),
		[]byte(`{"document":{"format":"pdf","name":"one","source":{"bytes":"AQ=="}}}`),
		[]byte(`{"document":{"format":"pdf","name":"two","context":"c","citations":{"enabled":true},"source":{"bytes":"Ag=="}}}`),
		[]byte(`{"audio":{"format":"mp3","source":{"bytes":"AwQF"}}}`),
	}
	content, err := converse.Content(parts)
	check(t, err)
	inResult, err := converse.ToolResultContent(parts[:5])
	check(t, err)
	content = append(content, &types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{ToolUseId: new("t"), Content: inResult}})

	got := carry(t, bedrockruntime.ConverseInput{Messages: []types.Message{{Role: "user", Content: content}}}).Messages[0].Content
	wantSameJSON(t, got[:6], parts)
	wantSameJSON(t, got[6], map[string]any{"toolResult": map[string]any{"toolUseId": "t", "content": parts[:5]}})
}

func TestNothingIsDroppedSilently(t *testing.T) {
	for _, part := range []string{
		`{}`,
		`{"type":"text","text":"from another format"}`,
		`{"image":{"format":"png","source":{"s3Location":{"uri":"s3://b/k"}}}}`,
		`{"image":{"format":"png","source":{"bytes":"not base64"}}}`,
		`{"audio":{"format":"mp3","source":{"bytes":"AwQF"}}}`,
	} {
		if _, err := converse.ToolResultContent([]json.RawMessage{[]byte(part)}); err == nil {
			t.Errorf("accepted %s", part)
		}
	}
}
