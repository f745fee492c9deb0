package parts

import (
	"encoding/json/jsontext"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/wire"
)

// dialect writes one wire format. A plan gives it only media that the format
// has a shape for.
type dialect interface {
	text(p policy.Piece) part
	media(p policy.Piece, at position) part
	// user and assistant write whole messages.
	user(parts []part) []part
	assistant(text string) part
	// readTool defines the read tool, and forceRead makes the model call it.
	readTool(description, schema string) string
	forceRead() string
}

func dialectOf(target policy.Target) dialect {
	switch target.Format {
	case wire.Anthropic:
		return anthropic{}
	case wire.BedrockConverse:
		return converse{citations: target.Cites()}
	case wire.OpenAIResponses:
		return responses{}
	case wire.Gemini:
		return gemini{}
	case wire.Ollama:
		return ollama{}
	}
	return chat{}
}

// position is where a reference stands: its turn, and its index in the request.
type position struct{ turn, ref int }

// part is a JSON value in which some strings still lack their stored content.
type part struct {
	json string
	gaps []gap
}

// gap points, from a part, to the string that a piece's content is appended to.
type gap struct {
	pointer string
	piece   policy.Piece
}

// newPart makes a part whose string at pointer awaits the piece's content, if
// it has any.
func newPart(p policy.Piece, pointer, json string) part {
	if p.Object.SHA256 == "" {
		return part{json: json}
	}
	return part{json: json, gaps: []gap{{pointer, p}}}
}

// message makes a message with a role, and parts in the list that is called field.
func message(role, field string, parts ...part) part {
	var m part
	values := make([]string, len(parts))
	for i, p := range parts {
		values[i] = p.json
		for _, g := range p.gaps {
			m.gaps = append(m.gaps, gap{"/" + field + "/" + strconv.Itoa(i) + g.pointer, g.piece})
		}
	}
	m.json = `{"role":"` + role + `","` + field + `":[` + strings.Join(values, ",") + `]}`
	return m
}

// plainMessage makes an assistant message whose content is a string.
func plainMessage(text string) part {
	return part{json: `{"role":"assistant","content":` + quote(text) + `}`}
}

func quote(text string) string {
	// The only error is invalid UTF-8, which has then been replaced.
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+16), text)
	return string(quoted)
}

// dataURL is the JSON string that starts a data URL.
func dataURL(mime string) string { return quote("data:" + mime + ";base64,") }

// pdfName is a file name that APIs which go by the extension take for a PDF's.
func pdfName(name string) string {
	name = strings.TrimSpace(name)
	if stem := len(name) - len(".pdf"); stem >= 0 && strings.EqualFold(name[stem:], ".pdf") {
		name = name[:stem]
	}
	if name == "" {
		name = "document"
	}
	return quote(name + ".pdf")
}

const readToolName = `"name":"` + wire.ReadToolName + `"`
