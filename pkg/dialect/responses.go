package dialect

// responses writes OpenAI's Responses API.
type responses struct{}

func (responses) Traits() Traits {
	return Traits{Blocks: []Block{Image, PDF}, InToolResult: []Block{Image, PDF}}
}

func (responses) Text(p Piece) Part {
	return newPart(p, "/text", `{"type":"input_text","text":`+quote(p.Text)+`}`)
}

func (responses) Media(p Piece, _ Position) Part {
	if p.Block == PDF {
		return newPart(p, "/file_data", `{"type":"input_file","filename":`+pdfName(p.Name)+`,"file_data":`+dataURL(p.Type)+`}`)
	}
	return newPart(p, "/image_url", `{"type":"input_image","image_url":`+dataURL(p.Type)+`,"detail":"auto"}`)
}

func (responses) User(parts []Part) []Part { return []Part{message("user", "content", parts...)} }

func (responses) Assistant(text string) Part { return plainMessage(text) }

// In this API a tool is strict unless it says otherwise, and a strict tool cannot have
// optional arguments.
func (responses) ReadTool(description, schema string) string {
	return `{"type":"function",` + readToolName + `,"description":` + description + `,"parameters":` + schema + `,"strict":false}`
}

func (responses) ForceRead() string { return `{"type":"function",` + readToolName + `}` }
