package parts

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
)

// responses writes OpenAI's Responses API.
type responses struct{}

func (responses) text(p policy.Piece) part {
	return newPart(p, "/text", `{"type":"input_text","text":`+quote(p.Text)+`}`)
}

func (responses) media(p policy.Piece, _ position) part {
	if p.Kind == media.KindPDF {
		return newPart(p, "/file_data", `{"type":"input_file","filename":`+pdfName(p.Name)+`,"file_data":`+dataURL(p.Type)+`}`)
	}
	return newPart(p, "/image_url", `{"type":"input_image","image_url":`+dataURL(p.Type)+`,"detail":"auto"}`)
}

func (responses) user(parts []part) []part { return []part{message("user", "content", parts...)} }

func (responses) assistant(text string) part { return plainMessage(text) }

// Tools are strict here unless they say otherwise, and a strict one has no
// optional arguments.
func (responses) readTool(description, schema string) string {
	return `{"type":"function",` + readToolName + `,"description":` + description + `,"parameters":` + schema + `,"strict":false}`
}

func (responses) forceRead() string { return `{"type":"function",` + readToolName + `}` }
