package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"image"
	"image/png"
	"regexp"
	"slices"
	"strings"

	"github.com/tiktoken-go/tokenizer/codec"
	"golang.org/x/image/draw"

	"github.com/attache/attache/internal/wordf1"
	"github.com/attache/attache/pkg/policy/profile"
)

// judge counts the tokens of what is sent, and looks for evidence in it. It uses
// none of Attaché's readers, and not its estimate of a text's tokens.
type judge struct {
	*bench
	tokenizer *codec.Codec
	rates     profile.Rates
	// words keeps what a program found in an image or a PDF, by the file's hash.
	words map[[sha256.Size]byte]string
}

func newJudge(b *bench) *judge {
	target := must(must(profile.Load("")).Target(seeing, nil, ""))
	return &judge{b, codec.NewO200kBase(), target.Rates[0], map[[sha256.Size]byte]string{}}
}

// content is what some parts give a model.
type content struct {
	// text includes that of a PDF, whose pages are counted in pages.
	text   string
	pages  int
	images [][]byte
	tokens int
}

func (j *judge) count(text string) int { return must(j.tokenizer.Count(text)) }

func (j *judge) examine(parts []json.RawMessage) (c content) {
	for _, raw := range parts {
		var part struct {
			Type, Text string
			Source     struct{ Data []byte }
		}
		check(json.Unmarshal(raw, &part))
		switch data := part.Source.Data; part.Type {
		case "image":
			size := decode(data).Bounds().Size()
			c.images, c.tokens = append(c.images, data), c.tokens+int(j.rates.ImageTokens.Of(size.X, size.Y))
		case "document":
			part.Text = j.wordsIn(data, slices.Clone, "pdftotext", "-", "-")
			c.pages += strings.Count(part.Text, "\f")
		}
		c.text += part.Text + "\n"
	}
	c.tokens += j.count(c.text) + c.pages*int(j.rates.PageTokens)
	return c
}

// finds reports whether the result of a read has a question's evidence.
func (j *judge) finds(q question, c content, r read) bool {
	first, _ := ends(r.Pages)
	first = max(first, 1)
	if holds(c.text, q.evidence) || first <= q.page && q.page < first+c.pages {
		return true
	}
	return q.pictured && slices.ContainsFunc(c.images, func(file []byte) bool {
		return holds(j.wordsIn(file, enlarged, "tesseract", "-", "-"), q.evidence)
	})
}

// wordsIn runs a program on what prepare makes of a file, once for each file.
func (j *judge) wordsIn(file []byte, prepare func([]byte) []byte, program string, args ...string) string {
	key := sha256.Sum256(file)
	if _, known := j.words[key]; !known {
		cmd := j.command(program, args...)
		cmd.Env, cmd.Stdin = append(cmd.Env, "OMP_THREAD_LIMIT=1"), bytes.NewReader(prepare(file))
		j.words[key] = string(must(cmd.Output()))
	}
	return j.words[key]
}

// enlarged doubles an image, since Tesseract misreads letters of a screen's size.
func enlarged(file []byte) []byte {
	small := decode(file)
	large := image.NewGray(image.Rectangle{Max: small.Bounds().Size().Mul(2)})
	draw.CatmullRom.Scale(large, large.Rect, small, small.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	check((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, large))
	return out.Bytes()
}

// holds compares only letters and digits, with and without HTML tags, so that no
// side's markup, line breaks or hyphens count against it.
func holds(text, evidence string) bool {
	letters := func(s string) string { return strings.ReplaceAll(strings.Join(wordf1.Words(s), ""), "_", "") }
	return strings.Contains(letters(text), letters(evidence)) ||
		strings.Contains(letters(regexp.MustCompile(`</?[a-z][^<>]*>`).ReplaceAllString(text, "")), letters(evidence))
}
