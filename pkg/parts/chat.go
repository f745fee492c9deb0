package parts

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
)

// chat writes OpenAI's Chat Completions API, with OpenRouter's video part.
type chat struct{}

func (chat) text(p policy.Piece) part {
	return newPart(p, "/text", `{"type":"text","text":`+quote(p.Text)+`}`)
}

func (chat) media(p policy.Piece, _ position) part {
	switch p.Kind {
	case media.KindPDF:
		return newPart(p, "/file/file_data", `{"type":"file","file":{"filename":`+pdfName(p.Name)+`,"file_data":`+dataURL(p.Type)+`}}`)
	case media.KindAudio:
		return newPart(p, "/input_audio/data", `{"type":"input_audio","input_audio":{"data":"","format":`+quote(p.Type)+`}}`)
	case media.KindVideo:
		return newPart(p, "/video_url/url", `{"type":"video_url","video_url":{"url":`+dataURL(p.Type)+`}}`)
	}
	return newPart(p, "/image_url/url", `{"type":"image_url","image_url":{"url":`+dataURL(p.Type)+`}}`)
}

func (chat) user(parts []part) []part { return []part{message("user", "content", parts...)} }

func (chat) assistant(text string) part { return plainMessage(text) }

func (chat) readTool(description, schema string) string {
	return `{"type":"function","function":{` + readToolName + `,"description":` + description + `,"parameters":` + schema + `}}`
}

func (chat) forceRead() string { return `{"type":"function","function":{` + readToolName + `}}` }
