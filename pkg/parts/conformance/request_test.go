package conformance

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/attache/attache/pkg/wire"
)

type (
	object = map[string]any
	array  = []any
)

func decode(raw []byte) any {
	var value any
	if err := json.Unmarshal(raw, &value); err != nil {
		panic(fmt.Sprintf("%v in %s", err, raw))
	}
	return value
}

// get follows a path of keys, and gives the zero value where it ends early.
func get[T any](value any, path ...string) T {
	for _, key := range path {
		parent, _ := value.(object)
		value = parent[key]
	}
	typed, _ := value.(T)
	return typed
}

// turn is what a backend has for one message: the parts of each tool result,
// those of the user, and the messages to insert after the results.
type turn struct {
	results []array
	parts   array
	inserts array
}

func turnsOf(refs []wire.Ref, answer wire.Expansion) []turn {
	var turns []turn
	index := map[int]int{}
	for i, ref := range refs {
		if i == 0 || ref.Turn != refs[i-1].Turn {
			index[ref.Turn], turns = len(turns), append(turns, turn{})
		}
		t := &turns[len(turns)-1]
		var parts array
		for _, raw := range answer.Items[i].Parts {
			parts = append(parts, decode(raw))
		}
		if ref.In == wire.InToolResult {
			t.results = append(t.results, parts)
		} else {
			t.parts = append(t.parts, parts...)
		}
	}
	for _, insert := range answer.Inserts {
		t := &turns[index[insert.AfterTurn]]
		for _, raw := range insert.Messages {
			t.inserts = append(t.inserts, decode(raw))
		}
	}
	return turns
}

// backend assembles requests as the manual tells a backend to. It adds no text
// of its own beside the parts, which is the harder case.
type backend struct {
	// reply is the model's message before a turn, with a call for each id.
	reply func(calls []string) array
	// carry is the turn's messages, inserts included.
	carry func(t turn, calls []string) array
	wrap  func(model string, messages array, tool, choice any) object
}

func (b backend) request(model string, turns []turn, tool, choice json.RawMessage) object {
	var messages array
	for i, t := range turns {
		calls := make([]string, len(t.results))
		for j := range calls {
			calls[j] = fmt.Sprintf("call_%d_%d", i, j)
		}
		if i > 0 {
			messages = append(messages, b.reply(calls)...)
		}
		messages = append(messages, b.carry(t, calls)...)
	}
	var forced any
	if choice != nil {
		forced = decode(choice)
	}
	return b.wrap(model, messages, decode(tool), forced)
}

func each(calls []string, f func(i int, call string) any) (values array) {
	for i, call := range calls {
		values = append(values, f(i, call))
	}
	return values
}

func with(o object, key string, value any) object {
	if list, isList := value.(array); value != nil && (!isList || len(list) > 0) {
		o[key] = value
	}
	return o
}

// thenUser is for formats in which tool results are messages of their own.
func thenUser(results array, t turn, user object) array {
	results = append(results, t.inserts...)
	if len(t.parts) > 0 {
		results = append(results, user)
	}
	return results
}

func backendFor(format wire.Format) backend {
	return map[wire.Format]func() backend{
		wire.Anthropic: anthropicBackend, wire.BedrockConverse: converseBackend, wire.OpenAIResponses: responsesBackend,
		wire.OpenAIChat: chatBackend, wire.Gemini: geminiBackend, wire.Ollama: ollamaBackend,
	}[format]()
}

func anthropicBackend() backend {
	return backend{
		reply: func(calls []string) array {
			uses := each(calls, func(_ int, call string) any {
				return object{"type": "tool_use", "id": call, "name": "f", "input": object{}}
			})
			return array{object{"role": "assistant", "content": append(array{object{"type": "text", "text": "ok"}}, uses...)}}
		},
		carry: func(t turn, calls []string) array {
			results := each(calls, func(i int, call string) any {
				return object{"type": "tool_result", "tool_use_id": call, "content": t.results[i]}
			})
			return append(array{object{"role": "user", "content": append(results, t.parts...)}}, t.inserts...)
		},
		wrap: func(model string, messages array, tool, choice any) object {
			return with(object{"model": model, "max_tokens": 1024.0, "messages": messages, "tools": array{tool}}, "tool_choice", choice)
		},
	}
}

func converseBackend() backend {
	return backend{
		reply: func(calls []string) array {
			uses := each(calls, func(_ int, call string) any {
				return object{"toolUse": object{"toolUseId": call, "name": "f", "input": object{}}}
			})
			return array{object{"role": "assistant", "content": append(array{object{"text": "ok"}}, uses...)}}
		},
		carry: func(t turn, calls []string) array {
			results := each(calls, func(i int, call string) any {
				return object{"toolResult": object{"toolUseId": call, "content": t.results[i]}}
			})
			return append(array{object{"role": "user", "content": append(results, t.parts...)}}, t.inserts...)
		},
		wrap: func(model string, messages array, tool, choice any) object {
			return object{"modelId": model, "messages": messages, "toolConfig": with(object{"tools": array{tool}}, "toolChoice", choice)}
		},
	}
}

func responsesBackend() backend {
	return backend{
		reply: func(calls []string) array {
			return append(array{object{"role": "assistant", "content": "ok"}}, each(calls, func(_ int, call string) any {
				return object{"type": "function_call", "call_id": call, "name": "f", "arguments": "{}"}
			})...)
		},
		carry: func(t turn, calls []string) array {
			return thenUser(each(calls, func(i int, call string) any {
				return object{"type": "function_call_output", "call_id": call, "output": t.results[i]}
			}), t, object{"role": "user", "content": t.parts})
		},
		wrap: func(model string, messages array, tool, choice any) object {
			return with(object{"model": model, "input": messages, "tools": array{tool}}, "tool_choice", choice)
		},
	}
}

func chatBackend() backend {
	return backend{
		reply: func(calls []string) array {
			return array{with(object{"role": "assistant", "content": "ok"}, "tool_calls", each(calls, func(_ int, call string) any {
				return object{"type": "function", "id": call, "function": object{"name": "f", "arguments": "{}"}}
			}))}
		},
		carry: func(t turn, calls []string) array {
			return thenUser(each(calls, func(i int, call string) any {
				return object{"role": "tool", "tool_call_id": call, "content": t.results[i]}
			}), t, object{"role": "user", "content": t.parts})
		},
		wrap: func(model string, messages array, tool, choice any) object {
			return with(object{"model": model, "messages": messages, "tools": array{tool}}, "tool_choice", choice)
		},
	}
}

func geminiBackend() backend {
	response := func(call string, parts array) any {
		var output []string
		var others array
		for _, part := range parts {
			if text, isText := part.(object)["text"].(string); isText {
				output = append(output, text)
			} else {
				others = append(others, part)
			}
		}
		body := object{"id": call, "name": "f", "response": object{"output": strings.Join(output, "\n")}}
		return object{"functionResponse": with(body, "parts", others)}
	}
	return backend{
		reply: func(calls []string) array {
			return array{object{"role": "model", "parts": append(array{object{"text": "ok"}}, each(calls, func(_ int, call string) any {
				return object{"functionCall": object{"id": call, "name": "f", "args": object{}}}
			})...)}}
		},
		carry: func(t turn, calls []string) (messages array) {
			if len(calls) > 0 {
				messages = array{object{"role": "user", "parts": each(calls, func(i int, call string) any { return response(call, t.results[i]) })}}
			}
			return thenUser(messages, t, object{"role": "user", "parts": t.parts})
		},
		wrap: func(_ string, messages array, tool, choice any) object {
			return with(object{"contents": messages, "tools": array{tool}}, "toolConfig", choice)
		},
	}
}

func ollamaBackend() backend {
	joined := func(role string, parts array) object {
		var texts []string
		var images array
		for _, part := range parts {
			texts, images = append(texts, get[string](part, "content")), append(images, get[array](part, "images")...)
		}
		return with(object{"role": role, "content": strings.Join(texts, "\n")}, "images", images)
	}
	return backend{
		reply: func([]string) array { return array{object{"role": "assistant", "content": "ok"}} },
		carry: func(t turn, calls []string) array {
			return thenUser(each(calls, func(i int, _ string) any { return joined("tool", t.results[i]) }), t, joined("user", t.parts))
		},
		wrap: func(model string, messages array, tool, choice any) object {
			return with(object{"model": model, "messages": messages, "tools": array{tool}}, "tool_choice", choice)
		},
	}
}
