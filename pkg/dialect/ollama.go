package dialect

import (
	"strconv"
	"strings"
)

// ollama writes Ollama's own chat API. A message there has no list of parts, so
// each part is a message's fields, which the caller joins.
type ollama struct{ chat }

func (ollama) Traits() Traits {
	return Traits{
		Blocks: []Block{Image, Audio}, InToolResult: []Block{Image}, NoForcedTool: true, ContextSize: true,
		// Otherwise the oldest messages are dropped, before the reply or during it.
		RequestFields: `{"truncate":false,"shift":false}`,
	}
}

func (ollama) Text(p Piece) Part {
	return newPart(p, "/content", `{"content":`+quote(p.Text)+`}`)
}

// Audio travels among the images.
const ollamaImage = `{"images":[""]}`

func (ollama) Media(p Piece, _ Position) Part { return newPart(p, "/images/0", ollamaImage) }

// User makes a message of each text and the media that follow it, since a string can
// have only one stored passage appended to it.
func (ollama) User(parts []Part) []Part {
	var messages []Part
	for len(parts) > 0 {
		m := Part{Gaps: parts[0].Gaps}
		content := strings.Trim(parts[0].JSON, "{}")
		var images []string
		for parts = parts[1:]; len(parts) > 0 && parts[0].JSON == ollamaImage; parts = parts[1:] {
			m.Gaps = append(m.Gaps, Gap{"/images/" + strconv.Itoa(len(images)), parts[0].Gaps[0].Piece})
			images = append(images, `""`)
		}
		if len(images) > 0 {
			content += `,"images":[` + strings.Join(images, ",") + `]`
		}
		m.JSON = `{"role":"user",` + content + `}`
		messages = append(messages, m)
	}
	return messages
}
