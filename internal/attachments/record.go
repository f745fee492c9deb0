package attachments

import (
	"mime"
	"path"
	"strings"
	"unicode"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// Describe gives a file's record, without URLs.
func Describe(f *ledger.File) wire.Attachment {
	record := wire.Attachment{ID: f.ID, Status: f.Status, Name: f.Name, Size: f.Size, Library: f.Library}
	summary := []string{f.Name}
	if f.ID != "" {
		record.Ref = wire.RefPrefix + f.ID
	}
	if f.Refusal != nil {
		record.Error = &wire.FileError{Code: f.Refusal.Code, Message: f.Refusal.Message(f.Name)}
	}
	if f.Content != nil {
		facts := f.Content.Facts.Named(f.Name)
		record.SHA256, record.Kind, record.MIME = f.Content.SHA256, facts.Kind, facts.MIME
		record.Pages, record.PagesWithoutText, record.Sheets = facts.Pages, facts.PagesWithoutText, facts.Sheets
		record.SheetCount = facts.SheetCount()
		record.Width, record.Height, record.Resized = facts.Width, facts.Height, facts.Resized
		record.Seconds, record.Encoding, record.Warnings = facts.Seconds, facts.Encoding, facts.Warnings
		if facts.Text != nil {
			record.Lines = facts.Text.Lines
		}
		if extent := facts.Extent(); extent != "" {
			summary = append(summary, extent)
		}
	}
	record.Summary = strings.Join(append(summary, media.FormatSize(f.Size)), ", ")
	return record
}

func withURLs(f *ledger.File, user ledger.UserID, signer store.Signer) wire.Attachment {
	record := Describe(f)
	if f.Content == nil {
		return record
	}
	place, facts := store.Place{User: user, Bundle: f.Content.Bundle}, f.Content.Facts
	saveAs := func(name string) string {
		return mime.FormatMediaType("attachment", map[string]string{"filename": downloadName(name)})
	}
	show := func(image *media.Object) string {
		if image == nil {
			return ""
		}
		return signer.Download(place.Object(image.SHA256, f.Content.SHA256), image.MIME, "inline")
	}
	downloadType := facts.MIME
	if facts.Kind.MayRun() { // such as SVG, through an element that ignores Content-Disposition
		downloadType = store.OpaqueType
	}
	record.DownloadURL = signer.Download(place.Original(), downloadType, saveAs(f.Name))
	record.PreviewURL, record.ThumbnailURL = show(facts.Model), show(facts.Thumbnail)
	if facts.Text != nil {
		record.TextURL = signer.Download(place.Object(facts.Text.Whole.SHA256, f.Content.SHA256), store.OpaqueType, saveAs(f.Name+".txt"))
	}
	return record
}

// longestName is what file systems take, in bytes. It also keeps a URL short.
const longestName = 255

// downloadName makes a name safe to save under.
func downloadName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '/' || r == '\\' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '_'
		}
		return r
	}, name)
	if len(name) <= longestName {
		return name
	}
	extension := path.Ext(name)
	if len(extension) > 16 {
		extension = ""
	}
	return strings.ToValidUTF8(name[:longestName-len(extension)], "") + extension
}
