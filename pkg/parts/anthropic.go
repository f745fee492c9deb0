package parts

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
)

// anthropic writes the Messages API.
type anthropic struct{}

func (anthropic) text(p policy.Piece) part {
	return newPart(p, "/text", `{"type":"text","text":`+quote(p.Text)+`}`)
}

func (anthropic) media(p policy.Piece, _ position) part {
	source := `"source":{"type":"base64","media_type":` + quote(p.Type) + `,"data":""}`
	if p.Kind == media.KindPDF {
		return newPart(p, "/source/data", `{"type":"document",`+source+`,"title":`+pdfName(p.Name)+`}`)
	}
	return newPart(p, "/source/data", `{"type":"image",`+source+`}`)
}

func (anthropic) user(parts []part) []part { return []part{message("user", "content", parts...)} }

func (a anthropic) assistant(text string) part {
	return message("assistant", "content", a.text(policy.Piece{Text: text}))
}

func (anthropic) readTool(description, schema string) string {
	return `{` + readToolName + `,"description":` + description + `,"input_schema":` + schema + `}`
}

func (anthropic) forceRead() string { return `{"type":"tool",` + readToolName + `}` }
