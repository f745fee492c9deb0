package parts

import (
	"fmt"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
)

// converse writes Amazon Bedrock's Converse API.
type converse struct{ citations bool }

func (converse) text(p policy.Piece) part { return newPart(p, "/text", `{"text":`+quote(p.Text)+`}`) }

func (c converse) media(p policy.Piece, at position) part {
	block, fields := string(p.Kind), `"format":`+quote(strings.TrimPrefix(p.Type, "image/"))
	if p.Kind == media.KindPDF {
		// A name must be unique in the request and may hold few characters, so
		// the file's own is left to the label beside it.
		block, fields = "document", fmt.Sprintf(`"format":"pdf","name":"attachment-%d-%d"`, at.turn, at.ref)
		if c.citations {
			fields += `,"citations":{"enabled":true}`
		}
	}
	return newPart(p, "/"+block+"/source/bytes", `{"`+block+`":{`+fields+`,"source":{"bytes":""}}}`)
}

func (converse) user(parts []part) []part { return []part{message("user", "content", parts...)} }

func (c converse) assistant(text string) part {
	return message("assistant", "content", c.text(policy.Piece{Text: text}))
}

func (converse) readTool(description, schema string) string {
	return `{"toolSpec":{` + readToolName + `,"description":` + description + `,"inputSchema":{"json":` + schema + `}}}`
}

func (converse) forceRead() string { return `{"tool":{` + readToolName + `}}` }
