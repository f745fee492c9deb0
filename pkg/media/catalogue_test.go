package media_test

import (
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

func TestTypeByName(t *testing.T) {
	for name, want := range map[string]string{
		"IMG_1.JPG": "image/jpeg", "a.b.Docm": media.DOCX, "売上.csv": "text/csv", "old.doc": "application/msword",
		"main.ts": "", "clip.webm": "", "Makefile": "", "a.unheard": "", "": "",
	} {
		if got, known := media.TypeByName(name); got.MIME != want || known != (want != "") {
			t.Errorf("TypeByName(%q) = %q, %v, want %q", name, got.MIME, known, want)
		}
	}
}

func TestEveryExtensionNamesItsType(t *testing.T) {
	for _, kind := range media.Kinds() {
		if len(media.Types(kind)) == 0 {
			t.Errorf("no type is of kind %s", kind)
		}
		for _, listed := range media.Types(kind) {
			for _, extension := range listed.Extensions {
				got, _ := media.TypeByName("a" + extension)
				if got.MIME != listed.MIME && extension != ".ts" && extension != ".webm" {
					t.Errorf("%s names %q, want %s", extension, got.MIME, listed.MIME)
				}
			}
		}
	}
}

func TestTheNameOnlyBreaksTies(t *testing.T) {
	text := media.Facts{Kind: media.KindText, MIME: "text/plain"}
	for _, c := range []struct {
		facts      media.Facts
		name, want string
	}{
		{text, "Sales.CSV", "text/csv"},
		{text, "notes.md", "text/markdown"},
		{text, "main.ts", "text/plain"},
		{text, "photo.png", "text/plain"},
		{media.Facts{Kind: media.KindImage, MIME: "image/png"}, "a.csv", "image/png"},
	} {
		if got := c.facts.Named(c.name); got.MIME != c.want || got.Kind != c.facts.Kind {
			t.Errorf("%s is %s %s, want %s", c.name, got.Kind, got.MIME, c.want)
		}
	}
}

func TestOtherSaysHowToSaveALegacyFile(t *testing.T) {
	for _, extension := range []string{".doc", ".xls", ".ppt"} {
		legacy, _ := media.TypeByName(extension)
		warnings := media.Other(legacy).Warnings
		if len(warnings) != 1 || warnings[0].Code != media.WarnLegacyFormat || !strings.Contains(warnings[0].Message, extension+"x") {
			t.Errorf("%s: %v", extension, warnings)
		}
	}
	if got := media.Other(detect(t, zipOf("a", "b"))); got.Description != "a ZIP archive" || got.Warnings != nil {
		t.Errorf("a ZIP archive: %+v", got)
	}
}
