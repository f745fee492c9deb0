package media

import (
	"slices"
	"testing"
)

func TestRunningLineNamesExactlyItsPages(t *testing.T) {
	for want, pages := range map[string][]int{
		"[Header on pages 2-4, 7: Tides: 9]":       {2, 3, 4, 7},
		"[Header on even pages 2-6, 10: Tides: 9]": {2, 4, 6, 10},
		"[Header on odd pages 1-5: Tides: 9]":      {1, 3, 5},
	} {
		line := RunningLine(false, pages, "Tides: 9")
		if line != want {
			t.Errorf("got %q, want %q", line, want)
		}
		for page := 1; page <= 12; page++ {
			if got := RunsOver([]byte(line), Range{First: page, Last: page}); got != slices.Contains(pages, page) {
				t.Errorf("%s runs over page %d: %v", line, page, got)
			}
		}
	}
}
