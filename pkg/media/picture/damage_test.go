package picture

import (
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestAJPEGWithABlankSectorIsCorrupt(t *testing.T) {
	const sector = 512
	whole := picturetest.JPEG(t, picturetest.Grainy(picturetest.Scene(400, 300), 12), 90)
	for at := 2 * sector; at+sector < len(whole); at += sector {
		file := slices.Clone(whole)
		clear(file[at:][:sector])
		if _, err := Prepare(file, jpegType, within(100)); codeOf(err) != media.Corrupt {
			t.Errorf("blank from byte %d: got %v", at, err)
		}
	}
}
