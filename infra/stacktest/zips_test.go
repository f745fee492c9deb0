//go:build aws

package stacktest_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/infra/bundle"
)

const builtZips = defaultAssembly + "/attache-x86_64"

func TestOnlyProcessIsHeavy(t *testing.T) {
	const project = "github.com/attache/attache/"
	never := []string{"aws-cdk-go", "jsii", "bbolt", project + "internal/embedded", "\ntesting\n"}
	decoders := []string{project + "pkg/media/", project + "internal/prepare", "\nimage/", "wazero"}
	for _, function := range bundle.Functions() {
		linked, err := exec.Command("go", "list", "-deps", project+"functions/"+function).Output()
		must(t, err)
		// These work on text that is already stored, or look up names. They decode no file.
		for _, light := range []string{"excerpt", "excerpt/rank", "excerpt/internal/fold", "table", "charset", "internal/ascii"} {
			linked = bytes.ReplaceAll(linked, []byte(project+"pkg/media/"+light+"\n"), nil)
		}
		banned := never
		if function != "process" {
			banned = slices.Concat(never, decoders)
		}
		for _, name := range banned {
			if strings.Contains(string(linked), name) {
				t.Errorf("%s links %s", function, strings.TrimSpace(name))
			}
		}

		info, err := os.Stat(bundle.Path(builtZips, function))
		must(t, err)
		// Above 50 MB, a zip can no longer be given to Lambda without S3.
		if size := info.Size(); size >= 50e6 || function != "process" && size >= 10e6 {
			t.Errorf("%s.zip has %d bytes", function, size)
		}
	}
}

// compilesNothing follows a step that drew pages. Here process may write to its
// cache, so code that it could not use would have another entry beside it.
func compilesNothing(s session) {
	process := s.stack.Functions["process"]
	archive, err := zip.OpenReader(process.Zip)
	must(s, err)
	defer archive.Close()
	shipped, _ := fs.Glob(archive, "wasm-cache/*/*")
	now, _ := fs.Glob(os.DirFS(filepath.Dir(process.Bootstrap())), "wasm-cache/*/*")
	if len(shipped) != 4 || !slices.Equal(shipped, now) {
		s.Errorf("the cache came with %q, for PDFium, HEVC, AV1 and VP8, and now has %q", shipped, now)
	}
}
