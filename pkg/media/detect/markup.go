package detect

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/attache/attache/pkg/media"
)

// textMIME recognises the texts that a reader converts: pages, notebooks and mail.
// In doubt a text stays plain, which loses nothing of it.
func textMIME(file *probe, head []byte) string {
	const tailBytes = 4096
	tail := narrow(file.bytesAt(max(0, file.size-tailBytes), tailBytes))
	switch head = narrow(head); {
	case hasPrefix(head, "<") && isPage(head, tail):
		return media.HTML
	case hasPrefix(head, "{") && isNotebook(head, tail):
		return media.Notebook
	case hasPrefix(head, "From ") && isLoneMail(file, head), isMail(head):
		return media.EML
	}
	return media.PlainText
}

// narrow makes the ASCII in a text of any encoding look like ASCII.
func narrow(text []byte) []byte {
	if bytes.IndexByte(text, 0) >= 0 {
		text = bytes.ReplaceAll(text, []byte{0}, nil)
	}
	for _, mark := range []string{"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"} {
		text = bytes.TrimPrefix(text, []byte(mark))
	}
	return bytes.TrimSpace(text)
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	firstTag = pattern(`(?is)^(?:\s+|<\?xml[^>]*>|<!--(?:[^-]|-[^-]|--+[^->])*--+>)*<(!doctype\s+html|\w+)[\s>/]`)
	pageTag  = pattern(`(?i)</?(html|body)[\s>]`)
	markdown = pattern("(?m)^(#+ |```)")
)

// isPage tells a page from XML, and from the Markdown and the components of web
// frameworks that also start with a tag.
func isPage(head, tail []byte) bool {
	found := firstTag().FindSubmatch(head)
	if found == nil {
		return false
	}
	switch tag := string(bytes.ToLower(found[1])); tag {
	case "html", "head", "body", "meta":
		return !hasPrefix(head, "<?xml") || tag == "html"
	case "script", "style", "link", "title", "base":
		return pageTag().Match(head) || pageTag().Match(tail)
	case "div", "p", "table", "h1", "h2", "h3", "ul", "ol", "span", "br", "a", "img", "center", "font", "header", "main":
		return !hasPrefix(head, "<?xml") && bytes.HasSuffix(tail, []byte(">")) && !markdown().Match(head)
	default:
		return tag[0] == '!'
	}
}

var (
	notebookStart = pattern(`^\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:`)
	notebookKey   = pattern(`"nbformat"\s*:\s*\d|"cell_type"\s*:\s*"(code|markdown|raw)"`)
)

func isNotebook(head, tail []byte) bool {
	return notebookStart().Match(head) && (notebookKey().Match(head) || notebookKey().Match(tail))
}

// isLoneMail finds a message that was saved with the line that starts it in a
// mailbox. A mailbox of several, and a patch from Git, stay plain.
func isLoneMail(file *probe, head []byte) bool {
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	return isMail(rest) && !bytes.Contains(first, []byte("Mon Sep 17 00:00:00 2001")) && !nextMail().Match(file.whole())
}

var nextMail = pattern(`\nFrom [^\n]*\n[\w-]+:`)

// isMail wants headers that a mail program writes, since a note or a YAML file
// may have a "from" and a "subject" too.
func isMail(head []byte) bool {
	fields := map[string][]byte{}
	for line := range bytes.Lines(head) {
		if line[0] == ' ' || line[0] == '\t' {
			continue
		}
		name, value, ok := bytes.Cut(line, []byte(":"))
		if !ok || bytes.ContainsAny(name, " \t") {
			break
		}
		fields[string(bytes.ToLower(name))] = value
	}
	has := func(name string) bool { return fields[name] != nil }
	switch {
	case has("content-type") && (has("mime-version") || has("from")):
		return true
	case has("message-id"), has("received"), has("mime-version"):
		return has("from")
	}
	return bytes.Contains(fields["from"], []byte("@")) && has("subject") && bytes.Contains(head, []byte("Subject:"))
}
