package wording

import (
	"fmt"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// ReadToolDescription describes the read tool to a model.
const ReadToolDescription = "Read or search an attached file. " +
	"For a question on a long file, search first. id alone reads from the start."

// ReadToolSchema is the JSON schema of the read tool's arguments. It goes with
// every request, so it has only those that the model can use, in few words.
func ReadToolSchema(sees, recognises, plays bool) string {
	var properties []string
	add := func(name, typ, description string) {
		properties = append(properties, fmt.Sprintf(`%q:{"type":%s,"description":%q}`, name, typ, description))
	}
	const text = `"string"`
	add("id", text, "File id, or * to search all files")
	add("search", text, "Question or keywords in the file's language")
	add("find", text, "Exact phrase; gives every line with it")
	add("outline", `"boolean"`, "Lists headings, sheets or members")
	add("pages", text, "Pages or slides: 3 or 3-5")
	add("lines", text, "Such as 200-400")
	add("sheet", text, "Sheet name")
	add("sql", text, "SQLite SELECT to filter, count or sum rows. The table is named data, or after its sheet")
	add("member", text, "Path inside an archive or email")
	if plays {
		add("time", text, "Part of audio or video: 1:30-2:00")
	}
	if sees || recognises {
		add("figure", `"integer"`, "Picture number")
	}
	switch {
	case sees:
		add("crop", `"array","items":{"type":"integer"}`, "Zoom an image to [x,y,width,height] in pixels")
		add("as", text+`,"enum":["text","image","source"]`, "Text only, PDF pages as images, or the source of HTML or email")
	case recognises:
		add("as", text+`,"enum":["image","source"]`, "OCR of PDF pages with their pictures, or the source of HTML or email")
	default:
		add("as", text+`,"enum":["source"]`, "The source of HTML or email")
	}
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":["id"]}`
}

// Advice on what to do next.
const (
	ReadLess   = "If you still need it, read less at a time."
	TryAgain   = "Try again with other arguments."
	AskAgain   = "Do not guess at it; if you need it, ask for it again."
	DoNotGuess = "Do not guess at it."
	ToSeePages = `To see pages as they are, pass "pages".`
	ZoomIn     = "To zoom in, call " + wire.ReadToolName + ` with "crop".`
)

// Call writes a call of the read tool. Names and values alternate, and those
// with an empty value are left out.
func Call(id string, arguments ...string) string {
	fields := []string{`"id":"` + id + `"`}
	for i := 0; i < len(arguments); i += 2 {
		if arguments[i+1] != "" {
			fields = append(fields, `"`+arguments[i]+`":`+literal(arguments[i+1]))
		}
	}
	return wire.ReadToolName + " with {" + strings.Join(fields, ",") + "}."
}

// ToSee names the call that gets a file.
func ToSee(call string) string { return "To see it, call " + call }

// ToReadOn names the call that continues after a cut.
func ToReadOn(call string) string { return "To read on, call " + call }

// ToSearch names the other ways into a long text.
func ToSearch(facts *media.Facts) string {
	if facts.IsTabular() {
		return `To filter or sum rows, pass "sql".`
	}
	return `To search it, pass "search".`
}

// A model's mistakes in a read. Each says how to correct it.
var (
	UnknownID   = Reason{wire.ReasonBadRead, "no attachment in this conversation has that id; copy an id exactly as it is shown"}
	TextAsImage = Reason{wire.ReasonBadRead, `the other arguments return text, so leave out either those arguments or "as":"image"`}
	OneWay      = Reason{wire.ReasonBadRead, "give only one of search, find and outline"}
	BadQuery    = Reason{wire.ReasonBadRead, "search must be a question or some keywords"}
	OnlySearch  = Reason{wire.ReasonBadRead, `the id "*" takes search and nothing else; for other arguments, give one file's id`}
	NoFiles     = Reason{wire.ReasonBadRead, "no file is attached to this conversation"}
	BadPhrase   = Reason{wire.ReasonBadRead, "find must be one short phrase"}
	BadAs       = Reason{wire.ReasonBadRead, `as must be "text" or "image" for a PDF, or "source"`}
)

func mistake(format string, args ...any) Reason {
	return Reason{wire.ReasonBadRead, fmt.Sprintf(format, args...)}
}

// NoSuchArgument is for an argument that the tool does not have.
func NoSuchArgument(name string, facts *media.Facts) Reason {
	return mistake("there is no argument %s; %s", literal(line(name, 40)), arguments(facts))
}

// Lacks is for an argument that does not suit the file.
func Lacks(title, what string, facts *media.Facts) Reason {
	return mistake("%s has no %s; %s", title, what, arguments(facts))
}

// NotAnImage is for a crop of something else.
func NotAnImage(title string, facts *media.Facts) Reason {
	return mistake("crop is for images; for %s, %s", title, arguments(facts))
}

// BadRange is for pages or lines that make no sense.
func BadRange(name string, total int) Reason {
	return mistake(`%s must be one number or one range, such as "1-%d", counted from 1`, name, max(min(total, 5), 1))
}

// PastTheEnd is for pages or lines that the file does not have.
func PastTheEnd(name string, total int) Reason { return mistake("%s must be within 1-%d", name, total) }

// NoSuchSheet lists the sheets that there are.
func NoSuchSheet(facts *media.Facts) Reason {
	return mistake("no sheet has that name; it has the %s", sheets(facts))
}

// BadCrop is for a region that is not in the image.
func BadCrop(facts *media.Facts) Reason {
	return mistake("crop must be four numbers (x, y, width, height) in pixels, within %s", pixels(facts.Width, facts.Height))
}

// NotHadAs is for a view that the file does not have.
func NotHadAs(title, as string) Reason {
	return mistake(`%s is not available as %s; leave out "as"`, title, as)
}

// arguments tells a model which arguments suit a file.
func arguments(facts *media.Facts) string {
	var names []string
	if facts.Model != nil {
		names = append(names, "crop")
	}
	if facts.Pages > 0 && (facts.Model == nil || facts.Text != nil) {
		names = append(names, "pages")
	}
	if facts.Seconds > 0 {
		names = append(names, "time")
	}
	if len(facts.Sheets) > 0 {
		names = append(names, "sheet")
	}
	if facts.Text != nil {
		names = append(names, "lines", "search", "find")
	}
	if facts.IsTabular() {
		names = append(names, "sql")
	}
	if facts.Members > 0 {
		names = append(names, "member")
	}
	if facts.Figures > 0 {
		names = append(names, "figure")
	}
	if len(names) == 0 {
		return "ask for it by id alone"
	}
	return "it takes " + List(names) + ", or id alone"
}
