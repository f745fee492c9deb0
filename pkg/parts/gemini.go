package parts

import (
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/wire"
)

// gemini writes generateContent, for the Gemini API and for Vertex.
type gemini struct{}

func (gemini) text(p policy.Piece) part { return newPart(p, "/text", `{"text":`+quote(p.Text)+`}`) }

func (gemini) media(p policy.Piece, _ position) part {
	if p.URI != "" {
		return part{json: `{"fileData":{"mimeType":` + quote(p.Type) + `,"fileUri":` + quote(p.URI) + `}}`}
	}
	return newPart(p, "/inlineData/data", `{"inlineData":{"mimeType":`+quote(p.Type)+`,"data":""}}`)
}

func (gemini) user(parts []part) []part { return []part{message("user", "parts", parts...)} }

func (g gemini) assistant(text string) part {
	return message("model", "parts", g.text(policy.Piece{Text: text}))
}

func (gemini) readTool(description, schema string) string {
	return `{"functionDeclarations":[{` + readToolName + `,"description":` + description + `,"parametersJsonSchema":` + schema + `}]}`
}

func (gemini) forceRead() string {
	return `{"functionCallingConfig":{"mode":"ANY","allowedFunctionNames":["` + wire.ReadToolName + `"]}}`
}
