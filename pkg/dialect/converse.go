package dialect

import (
	"fmt"
	"strings"
)

// converse writes Amazon Bedrock's Converse API.
type converse struct{}

func (converse) Traits() Traits {
	return Traits{Blocks: []Block{Image, PDF, Audio, Video}, InToolResult: []Block{Image}, Citations: true, Spacer: true, LabelLast: true}
}

func (converse) Text(p Piece) Part { return newPart(p, "/text", `{"text":`+quote(p.Text)+`}`) }

func (converse) Media(p Piece, at Position) Part {
	block, fields := string(p.Block), `"format":`+quote(strings.TrimPrefix(p.Type, "image/"))
	if p.Block == PDF {
		// A document's name must be unique in the request and may hold few kinds of
		// character, so the file's own name goes in the label beside it.
		name := fmt.Sprintf("attachment-%d-%d", at.Turn, at.Ref)
		if at.PDFs > 0 {
			name += fmt.Sprintf("-%d", at.PDFs)
		}
		block, fields = "document", `"format":"pdf","name":`+quote(name)
		if p.Cited {
			fields += `,"citations":{"enabled":true}`
		}
	}
	return newPart(p, "/"+block+"/source/bytes", `{"`+block+`":{`+fields+`,"source":{"bytes":""}}}`)
}

func (converse) User(parts []Part) []Part { return []Part{message("user", "content", parts...)} }

func (c converse) Assistant(text string) Part {
	return message("assistant", "content", c.Text(Piece{Text: text}))
}

func (converse) ReadTool(description, schema string) string {
	return `{"toolSpec":{` + readToolName + `,"description":` + description + `,"inputSchema":{"json":` + schema + `}}}`
}

func (converse) ForceRead() string { return `{"tool":{` + readToolName + `}}` }
