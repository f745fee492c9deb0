package parts

import (
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/policy"
)

// ollama writes Ollama's own chat API. A message there has no list of parts, so
// each part is a message's fields, which the caller joins.
type ollama struct{ chat }

func (ollama) text(p policy.Piece) part {
	return newPart(p, "/content", `{"content":`+quote(p.Text)+`}`)
}

// Audio travels among the images.
const ollamaImage = `{"images":[""]}`

func (ollama) media(p policy.Piece, _ position) part { return newPart(p, "/images/0", ollamaImage) }

// user makes a message of each text and the media that follow it, since one
// string can await only one passage.
func (ollama) user(parts []part) []part {
	var messages []part
	for len(parts) > 0 {
		m := part{gaps: parts[0].gaps}
		content := strings.Trim(parts[0].json, "{}")
		var images []string
		for parts = parts[1:]; len(parts) > 0 && parts[0].json == ollamaImage; parts = parts[1:] {
			m.gaps = append(m.gaps, gap{"/images/" + strconv.Itoa(len(images)), parts[0].gaps[0].piece})
			images = append(images, `""`)
		}
		if len(images) > 0 {
			content += `,"images":[` + strings.Join(images, ",") + `]`
		}
		m.json = `{"role":"user",` + content + `}`
		messages = append(messages, m)
	}
	return messages
}
