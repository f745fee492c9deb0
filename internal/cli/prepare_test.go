package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/samples"
)

func TestPrepareAnswersInOrderAndGoesOnAfterABadFile(t *testing.T) {
	s := newShell(t)
	// The slow file comes first, so that the others finish before it.
	names := []string{"photo.jpg", "empty.txt"}
	s.write("photo.jpg", string(samples.Photo))
	s.write("empty.txt", "")
	for i := range 20 {
		names = append(names, fmt.Sprint(i, ".txt"))
		s.write(names[len(names)-1], "the same words\n")
	}
	out := s.run(1, append([]string{"prepare", "--out", "out", "missing.txt"}, names...)...).warns("missing.txt")

	var answered []string
	for line := range strings.Lines(out.stdout) {
		var file struct {
			Name     string
			Sidecars struct{ Text string }
		}
		if err := json.Unmarshal([]byte(line), &file); err != nil {
			t.Fatal(err)
		}
		if answered = append(answered, file.Name); len(answered) > 2 {
			if text, err := os.ReadFile(filepath.Join(s.dir, file.Sidecars.Text)); string(text) != "the same words\n" {
				t.Errorf("%s has the text %q (error: %v)", file.Name, text, err)
			}
		}
	}
	if !slices.Equal(answered, names) {
		t.Errorf("answered for %v", answered)
	}
}
