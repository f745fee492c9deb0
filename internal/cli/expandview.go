package cli

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	labelWidth = 11
	// A string longer than this is taken out of its part's line.
	longValue = 60
	// How much of a long text is shown, besides its last line.
	shownLines = 8
	shownParts = 8
)

// expansionView writes an expansion for a person.
type expansionView struct {
	strings.Builder
	look look
}

func printExpansion(w io.Writer, model string, files []wire.Attachment, e *wire.Expansion) error {
	v := &expansionView{look: lookOf(w)}
	fmt.Fprintf(v, "%s  %s\n", v.look.bold(safeLine(model)), v.look.dim(safeLine(string(e.Format))+" format"))
	v.warnings(e.Warnings, "")
	for i, file := range files {
		v.file(file, e.Items[i])
	}
	v.WriteString("\n" + v.look.bold("In all") + "\n")
	v.field("tokens", thousands(e.Usage.Tokens)+" of the "+thousands(e.Usage.MaxTokens)+" that files may take")
	size := media.FormatSize(e.Usage.Bytes)
	if e.Usage.MaxBytes > 0 {
		size += " of " + media.FormatSize(e.Usage.MaxBytes)
	}
	v.field("size", size)
	if e.NumCtx > 0 {
		v.field("num_ctx", fmt.Sprintf("%d, to send in options", e.NumCtx))
	}
	_, err := io.WriteString(w, v.String())
	return err
}

func (v *expansionView) file(file wire.Attachment, item wire.Item) {
	v.WriteString("\n" + v.look.bold(safeLine(cmp.Or(file.Summary, file.Name))) + "\n")
	if file.Error != nil {
		v.field("rejected", describeRejection(file.Error))
	}
	if len(item.Parts) == 0 {
		return
	}
	v.field("goes as", describeForm(item.Delivery))
	v.field("covers", item.Coverage)
	if file.Error == nil {
		v.field("because", item.Reason)
	}
	v.warnings(file.Warnings, item.Reason)
	for i, part := range item.Parts {
		if left := len(item.Parts) - i; i == shownParts && left > 1 {
			v.line("", v.look.dim(fmt.Sprintf("… %d more parts", left)))
			break
		}
		v.part(i+1, part)
	}
}

func describeForm(d wire.Delivery) string {
	return fmt.Sprintf("%s, about %s tokens", strings.ReplaceAll(string(d.As), "_", " "), thousands(d.Tokens))
}

func (v *expansionView) warnings(warnings []media.Warning, alreadySaid string) {
	for _, warning := range warnings {
		if !strings.Contains(alreadySaid, warning.Message) {
			v.field("warning", warning.Message)
		}
	}
}

// part shows a part's shape on one line, and under it the start of its text.
func (v *expansionView) part(number int, part json.RawMessage) {
	shape, texts := shorten(part)
	v.field(fmt.Sprintf("part %d", number), shape)
	for _, text := range texts {
		for _, line := range excerpt(text, v.look.width-labelWidth-len("  | ")) {
			v.line("", v.look.dim("│ ")+line)
		}
	}
}

func (v *expansionView) field(label, value string) {
	for _, line := range wrap(safeLine(value), v.look.width-labelWidth-len("  ")) {
		v.line(label, line)
		label = ""
	}
}

func (v *expansionView) line(label, text string) {
	line := fmt.Sprintf("  %s%s", v.look.dim(fmt.Sprintf("%-*s", labelWidth, label)), text)
	v.WriteString(strings.TrimRight(line, " ") + "\n")
}

// shorten returns a part's JSON with its long strings replaced by their sizes,
// and those of them that are text.
func shorten(part json.RawMessage) (shape string, texts []string) {
	var out bytes.Buffer
	enc := jsontext.NewEncoder(&out, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
	dec := jsontext.NewDecoder(bytes.NewBuffer(part))
	for {
		token, err := dec.ReadToken()
		if err != nil { // the end: the client has checked that it is JSON
			return strings.TrimSpace(out.String()), texts
		}
		if value := token.String(); token.Kind() == '"' && (len(value) > longValue || strings.Contains(value, "\n")) {
			if prefix, size, ok := binaryValue(dec.StackPointer().LastToken(), value); ok {
				token = jsontext.String(prefix + "‹" + media.FormatSize(size) + "›")
			} else {
				token = jsontext.String("‹" + media.FormatSize(int64(len(value))) + ", below›")
				texts = append(texts, value)
			}
		}
		_ = enc.WriteToken(token) // the tokens come in a valid order
	}
}

// binaryValue recognises base64, bare or in a data URL, and gives its decoded size.
func binaryValue(field, value string) (prefix string, size int64, ok bool) {
	if field == "text" || field == "content" {
		return "", 0, false
	}
	if head, _, found := strings.Cut(value, ";base64,"); found && strings.HasPrefix(head, "data:") {
		prefix = head + ";base64,"
	}
	size, err := io.Copy(io.Discard, base64.NewDecoder(base64.StdEncoding, strings.NewReader(value[len(prefix):])))
	return prefix, size, err == nil
}

// excerpt is the first rows of a text, safe to print, and its last line.
func excerpt(text string, width int) []string {
	var rows []string
	rest := strings.TrimSpace(text)
	for rest != "" && len(rows) < shownLines {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if strings.TrimSpace(line) != "" {
			rows = append(rows, wrap(showLine(line, 4*width), width)...)
		}
	}
	if rest == "" {
		return rows
	}
	if left := strings.Count(rest, "\n"); left > 0 {
		rows = append(rows, "… "+thousands(left)+" more "+media.Plural(left, "line"))
	}
	return append(rows, showLine(rest[strings.LastIndex(rest, "\n")+1:], width))
}

func showLine(line string, most int) string {
	line = strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", "    ")
	return clip(safeLine(clip(line, most)), most)
}
