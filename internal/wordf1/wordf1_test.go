package wordf1_test

import (
	"testing"

	"github.com/attache/attache/internal/wordf1"
)

func TestScore(t *testing.T) {
	for _, c := range []struct {
		text, reference string
		want            float64
	}{
		{"Oﬃce hy-\nphen, 42", "42 hyphen office", 1},
		{"東京 タワ", "東 京タワ", 1},
		{"a a a b", "a b b c", 0.5},
		{"one two three", "one", 0.5},
		{"", "one", 0},
	} {
		if got := wordf1.Score(c.text, c.reference); got != c.want {
			t.Errorf("Score(%q, %q) = %v, want %v", c.text, c.reference, got, c.want)
		}
	}
}
