package media

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// The MIME types of the Office formats. A macro-enabled file or a template has
// the type of the plain format, since it is read in the same way.
const (
	DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
	ODT  = "application/vnd.oasis.opendocument.text"
	ODS  = "application/vnd.oasis.opendocument.spreadsheet"
	ODP  = "application/vnd.oasis.opendocument.presentation"
)

// The MIME types of other formats that have code of their own.
const (
	PDF       = "application/pdf"
	PlainText = "text/plain"
	CSV       = "text/csv"
	TSV       = "text/tab-separated-values"
	JSON      = "application/json"
	JSONLines = "application/x-ndjson"
	Markdown  = "text/markdown"
	SVG       = "image/svg+xml"
	HTML      = "text/html"
	Notebook  = "application/x-ipynb+json"
	EML       = "message/rfc822"
	MSG       = "application/vnd.ms-outlook"
	RTF       = "text/rtf"
	EPUB      = "application/epub+zip"
	IWork     = "application/vnd.apple.iwork"
	DOC       = "application/msword"
	XLS       = "application/vnd.ms-excel"
	PPT       = "application/vnd.ms-powerpoint"
	XLSB      = "application/vnd.ms-excel.sheet.binary.macroenabled.12"
	// Word95 and PowerPoint95 are what a DOC or a PPT may prove to be once it is opened.
	Word95       = "application/x-msword95"
	PowerPoint95 = "application/x-mspowerpoint95"
	// Binary is the type of bytes in no known format.
	Binary = "application/octet-stream"
)

// opaque stands in the catalogue for a type of KindOther that has no reader.
const opaque Kind = ""

// entry is a Type in a form that needs no work at start-up.
type entry struct {
	kind                          Kind
	mime, extensions, description string
}

var catalogue = [...]entry{
	{KindImage, "image/jpeg", ".jpg .jpeg .jpe .jfif", "a JPEG image"},
	{KindImage, "image/png", ".png .apng", "a PNG image"},
	{KindImage, "image/gif", ".gif", "a GIF image"},
	{KindImage, "image/webp", ".webp", "a WebP image"},
	{KindImage, "image/bmp", ".bmp", "a BMP image"},
	{KindImage, "image/tiff", ".tiff .tif", "a TIFF image"},
	{KindImage, "image/heic", ".heic", "a HEIC image"},
	{KindImage, "image/heif", ".heif .hif", "a HEIF image"},
	{KindImage, "image/avif", ".avif .avifs", "an AVIF image"},

	{KindPDF, PDF, ".pdf", "a PDF document"},

	{KindOffice, DOCX, ".docx .docm .dotx .dotm", "a Word document"},
	{KindOffice, XLSX, ".xlsx .xlsm .xltx .xltm", "an Excel workbook"},
	{KindOffice, PPTX, ".pptx .pptm .ppsx .ppsm .potx .potm", "a PowerPoint presentation"},
	{KindOffice, DOC, ".doc", "a Word 97-2003 document"},
	{KindOffice, XLS, ".xls .xlt", "an Excel 97-2003 workbook"},
	{KindOffice, PPT, ".ppt .pps", "a PowerPoint 97-2003 presentation"},
	{KindOffice, ODT, ".odt .ott", "an OpenDocument text"},
	{KindOffice, ODS, ".ods .ots", "an OpenDocument spreadsheet"},
	{KindOffice, ODP, ".odp .otp", "an OpenDocument presentation"},
	{KindOffice, RTF, ".rtf", "a Rich Text document"},
	{KindOffice, EPUB, ".epub", "an EPUB book"},
	{KindOffice, MSG, ".msg", "an Outlook message"},

	{KindText, PlainText, ".txt .text .log .ini .cfg .conf .env .properties .rst .adoc .org .tex .bib .srt .diff .patch " +
		".c .h .cc .cpp .hpp .cs .go .rs .java .kt .scala .swift .dart .ts .tsx .jsx .vue .svelte .scss " +
		".rb .php .pl .lua .r .jl .ex .hs .clj .sh .bash .zsh .ps1 .bat .sql .tf .proto .graphql", "a text file"},
	{KindText, Markdown, ".md .markdown .mdx", "a Markdown file"},
	{KindText, CSV, ".csv", "a CSV table"},
	{KindText, TSV, ".tsv", "a tab-separated table"},
	{KindText, JSON, ".json .geojson .har", "a JSON file"},
	{KindText, JSONLines, ".jsonl .ndjson", "a JSON Lines file"},
	{KindText, "application/yaml", ".yaml .yml", "a YAML file"},
	{KindText, "application/toml", ".toml", "a TOML file"},
	{KindText, "application/xml", ".xml .xsd .xsl", "an XML file"},
	{KindText, HTML, ".html .htm .xhtml", "an HTML page"},
	{KindText, Notebook, ".ipynb", "a Jupyter notebook"},
	{KindText, "text/css", ".css", "a style sheet"},
	{KindText, "text/javascript", ".js .mjs .cjs", "a JavaScript file"},
	{KindText, "text/x-python", ".py", "a Python file"},
	{KindText, "text/vtt", ".vtt", "a subtitle file"},
	{KindText, "text/calendar", ".ics", "a calendar"},
	{KindText, EML, ".eml .mht .mhtml", "an email"},
	{KindText, SVG, ".svg", "an SVG drawing"},

	{KindAudio, "audio/mpeg", ".mp3", "an MP3 recording"},
	{KindAudio, "audio/wav", ".wav", "a WAV recording"},
	{KindAudio, "audio/aac", ".aac", "an AAC recording"},
	{KindAudio, "audio/flac", ".flac", "a FLAC recording"},
	{KindAudio, "audio/ogg", ".ogg .oga .opus", "an Ogg recording"},
	{KindAudio, "audio/mp4", ".m4a .m4b .mp4", "an M4A recording"},
	{KindAudio, "audio/x-ms-wma", ".wma", "a Windows Media recording"},
	{KindAudio, "audio/3gpp", ".3ga .3gp .3gpp", "a 3GPP recording"},
	{KindAudio, "audio/webm", ".webm .weba", "a WebM recording"},
	{KindAudio, "audio/matroska", ".mka .mkv", "a Matroska recording"},
	{KindAudio, "audio/aiff", ".aiff .aif .aifc", "an AIFF recording"},
	{KindAudio, "audio/amr", ".amr .awb", "an AMR recording"},

	{KindVideo, "video/mp4", ".mp4 .m4v", "an MP4 video"},
	{KindVideo, "video/quicktime", ".mov", "a QuickTime video"},
	{KindVideo, "video/mpeg", ".mpeg .mpg", "an MPEG video"},
	{KindVideo, "video/webm", ".webm", "a WebM video"},
	{KindVideo, "video/matroska", ".mkv", "a Matroska video"},
	{KindVideo, "video/ogg", ".ogv .ogg", "an Ogg video"},
	{KindVideo, "video/x-msvideo", ".avi", "an AVI video"},
	{KindVideo, "video/x-ms-wmv", ".wmv", "a Windows Media video"},
	{KindVideo, "video/x-flv", ".flv", "a Flash video"},
	{KindVideo, "video/3gpp", ".3gp .3gpp .3g2", "a 3GPP video"},

	{KindOther, "application/zip", ".zip", "a ZIP archive"},
	{KindOther, "application/x-7z-compressed", ".7z", "a 7-Zip archive"},
	{KindOther, "application/x-tar", ".tar", "a tar archive"},
	{KindOther, "application/gzip", ".gz .tgz", "a gzip archive"},
	{KindOther, "application/x-bzip2", ".bz2 .tbz2", "a bzip2 archive"},
	{KindOther, "application/x-xz", ".xz .txz", "an xz archive"},
	{KindOther, "application/zstd", ".zst", "a Zstandard archive"},

	{opaque, Word95, "", "a document from Word 95 or earlier"},
	{opaque, PowerPoint95, "", "a PowerPoint 95 presentation"},
	{opaque, XLSB, ".xlsb", "an Excel binary workbook"},
	{opaque, IWork, ".pages .numbers", "a Pages, Numbers or Keynote document"},
	{opaque, "application/vnd.oasis.opendocument.graphics", ".odg", "an OpenDocument drawing"},
	{opaque, "application/vnd.ms-visio.drawing", ".vsdx", "a Visio drawing"},
	{opaque, "application/vnd.ms-xpsdocument", ".xps .oxps", "an XPS document"},
	{opaque, "application/vnd.rar", ".rar", "a RAR archive"},
	{opaque, "application/vnd.sqlite3", ".sqlite", "an SQLite database"},
	{opaque, "application/vnd.apache.parquet", ".parquet", "a Parquet table"},
	{opaque, "application/vnd.microsoft.portable-executable", ".exe .dll", "a Windows program"},
	{opaque, "image/vnd.adobe.photoshop", ".psd", "a Photoshop image"},
	{opaque, "image/jxl", ".jxl", "a JPEG XL image"},
	{opaque, "image/x-canon-cr3", ".cr3", "a Canon raw photo"},
	{opaque, "video/mp2t", ".ts .m2ts", "an MPEG transport stream"},
	{opaque, Binary, "", "a binary file in an unknown format"},
}

func (e entry) typ() Type {
	return Type{
		Kind: cmp.Or(e.kind, KindOther), Opaque: e.kind == opaque,
		MIME: e.mime, Extensions: strings.Fields(e.extensions), Description: e.description,
	}
}

// Types lists the formats of a kind. Text and other files come in more formats
// than any list holds: for those kinds it gives the common ones.
func Types(kind Kind) []Type {
	var types []Type
	for _, e := range catalogue {
		if cmp.Or(e.kind, KindOther) == kind {
			types = append(types, e.typ())
		}
	}
	return types
}

// TypesByName returns the types that a file's name promises, the likeliest
// first. Its bytes may yet contradict them all.
func TypesByName(name string) []Type {
	var types []Type
	for _, e := range entriesByName(name) {
		types = append(types, e.typ())
	}
	return types
}

// Named refines the type of a plain text by its file name, since the bytes alone
// do not tell CSV, Markdown or source code apart.
func (f Facts) Named(name string) Facts {
	if f.Kind != KindText || f.MIME != PlainText {
		return f
	}
	for _, e := range entriesByName(name) {
		if e.kind == KindText {
			f.MIME = e.mime
		}
	}
	return f
}

// Other gives the facts of a file whose content is not read.
func Other(t Type) Facts {
	facts := Facts{Kind: KindOther, MIME: t.MIME, Description: t.Description}
	if facts.Description == "" {
		facts.Description = TypeOf(t.MIME).Description
	}
	if newer := newerFormat(t.MIME); newer != "" {
		facts.Warnings = []Warning{{
			Code:    WarnLegacyFormat,
			Message: "This is " + facts.Description + ", whose text cannot be read. Save it as " + newer + " and attach it again.",
		}}
	}
	return facts
}

func newerFormat(mime string) string {
	switch mime {
	case Word95:
		return ".docx"
	case XLSB:
		return ".xlsx"
	case PowerPoint95:
		return ".pptx"
	}
	return ""
}

// TypeOf looks up a MIME type. One that is not in the catalogue is opaque.
func TypeOf(mime string) Type {
	if i := slices.IndexFunc(catalogue[:], func(e entry) bool { return e.mime == mime }); i >= 0 {
		return catalogue[i].typ()
	}
	return entry{opaque, mime, "", "a file of type " + mime}.typ()
}

func entriesByName(name string) []entry {
	return entriesByExtension()[strings.ToLower(path.Ext(strings.TrimSpace(name)))]
}

var entriesByExtension = sync.OnceValue(func() map[string][]entry {
	index := map[string][]entry{}
	for _, e := range catalogue {
		for i, extension := range strings.Fields(e.extensions) {
			// A format whose usual extension this is comes before the formats that only allow
			// it.
			index[extension] = slices.Insert(index[extension], min(i, len(index[extension])), e)
		}
	}
	return index
})

// PartName normalises the name of an entry in an Office file, since programs
// differ in their use of case and slashes.
func PartName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
}
