package notebook

import (
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/mediatest"
)

var prepare mediatest.Reader = Prepare

func TestCases(t *testing.T) { prepare.MeetsCases(t, ".ipynb") }

func withCells(cells string) string {
	return `{"cells": [` + cells + `], "metadata": {"kernelspec": {"language": "R"}}, "nbformat": 4}`
}

func withOutputs(outputs string) string {
	return withCells(`{"cell_type": "code", "execution_count": 7, "source": "f()", "outputs": [` + outputs + `]}`)
}

func showing(data string) string {
	return withOutputs(`{"output_type": "display_data", "data": {` + data + `}}`)
}

func readings() []struct{ name, book, text string } {
	const code = "Cell 1, In [7]:\n\n```r\nf()\n```\n\n"
	plot := mediatest.Base64(mediatest.PNG(40), `\n`)
	return []struct{ name, book, text string }{
		{"cells", withCells(`{"cell_type": "markdown", "source": ["# Aim\n", "\n", "Text"]}, {"cell_type": "code", "source": []},
			{"cell_type": "code", "execution_count": null, "source": ["# a\n", "\n", "  b"]}`), "# Aim\n\nText\n\nCell 3:\n\n```r\n# a\n\n  b\n```"},
		{"a progress bar", withOutputs(`{"output_type": "stream", "text": ["go\r\n", " 10%\r"]}, {"output_type": "stream", "text": "100%\r\n1/2\b\b\b2/2"}`),
			code + "```output\ngo\n100%\n2/2\n```"},
		{"an error", withOutputs(`{"output_type": "error", "ename": "KeyError", "evalue": "'a'", "traceback": ["\u001b[0;31mKeyError\u001b[0m: \u001b]8;;file:x\u001b\\'a'"]}`),
			code + "```error\nKeyError: 'a'\n```"},
		{"an error that is not in its traceback", withOutputs(`{"output_type": "error", "ename": "E", "evalue": "lost", "traceback": ["at f"]}`), code + "```error\nat f\nE: lost\n```"},
		{"a plot", showing(`"image/png": "` + plot + `", "text/plain": "<Figure>"`), code + "[Picture 1]"},
		{"a drawing", showing(`"image/svg+xml": ["<svg><text>Sales</text></svg>"]`), code + "[Diagram not shown: Sales]"},
		{"a chart", showing(`"application/vnd.plotly.v1+json": {"layout": {"title": {"text": "Sales"}}}, "text/html": "<script></script>"`), code + "[Chart not shown: Sales]"},
		{"a data frame", showing(`"text/plain": "...", "text/html": "<style>a{}</style><table><tr><th><th>x<tr><th>0<td>5</table>"`), code + "\tx\n0\t5"},
		{"a formula", showing(`"text/plain": "<Math>", "text/latex": "$x$"`), code + "$x$"},
		{"JSON", showing(`"text/plain": "<JSON>", "application/json": [1]`), code + "```output\n[1]\n```"},
		{"JSON that starts like a list of lines", showing(`"application/json": ["a", null, {"b": [2]}]`), code + "```output\n[\"a\",null,{\"b\": [2]}]\n```"},
		{"odd lines", withOutputs(`{"output_type": "stream", "text": ["a\ud800", null, "\u00e9"]}`), code + "```output\na\uFFFDé\n```"},
		{"printed base64", showing(`"text/plain": "b'` + plot + `'"`), code + "```output\nb'[base64 left out: 2.3 kB]'\n```"},
		{"pasted pictures", withCells(`{"cell_type": "markdown", "attachments": {"a b.png": {"image/png": "` + plot + `"}},
			"source": "![Map](attachment:a%20b.png) and <img src=\"data:image/png;base64,` + plot + `\" width=90> ![](attachment:gone)."}`), "[Picture 1: Map] and [Picture 1] [Picture not shown]."},
		{"format 3", `{"worksheets": [{"cells": [{"cell_type": "heading", "level": 2, "source": "Aim"}, {"cell_type": "code", "input": "f()", "prompt_number": 1,
			"outputs": [{"output_type": "pyout", "text": ["5"]}, {"output_type": "display_data", "png": "` + plot + `"}]}]}]}`,
			"## Aim\n\nCell 2, In [1]:\n\n```\nf()\n```\n\n```output\n5\n```\n\n[Picture 1]"},
		{"cut short", `{"cells": [{"image/png": "` + plot, `{"cells": [{"image/png": "[base64 left out: 2.3 kB]`},
	}
}

func TestNotebooks(t *testing.T) {
	for _, r := range readings() {
		got := prepare.Read(t, r.book)
		if text := strings.TrimSpace(string(got.Text)); text != r.text {
			t.Errorf("%s: got\n%s\nwant\n%s", r.name, text, r.text)
		}
		if len(got.Source) > 500 || len(got.Figures) != min(strings.Count(r.text, "[Picture 1"), 1) {
			t.Errorf("%s: %d figures, and the source %s", r.name, len(got.Figures), got.Source)
		}
	}
}

func TestALongLogKeepsItsEndsAndSaysSo(t *testing.T) {
	got := prepare.Read(t, withOutputs(`{"output_type": "stream", "text": "first\n`+strings.Repeat(`epoch é\n`, 20_000)+`last"}`))
	for _, want := range []string{"output\nfirst\n", "epoch é\n[160 kB of output left out here; the source has it]\nepoch é", "last\n```"} {
		if !strings.Contains(string(got.Text), want) {
			t.Errorf("the text lacks %q", want)
		}
	}
	if !got.Facts.Warns(media.WarnTextIncomplete) || len(got.Source) < 200_000 {
		t.Errorf("got %v, and a source of %d bytes", got.Facts.Warnings, len(got.Source))
	}
}

func TestGrowth(t *testing.T) {
	prepare.GrowsLinearly(t, 300, func(n int) string {
		return withOutputs(strings.Repeat(`{"output_type": "stream", "text": "a\r"},`, n) + "{}")
	})
	prepare.GrowsLinearly(t, 300, func(n int) string {
		return withCells(`{"cell_type": "markdown", "source": "` + strings.Repeat("![a](data:,b) ", n) + `"}`)
	})
}

func FuzzNotebook(f *testing.F) {
	for _, r := range readings() {
		f.Add([]byte(r.book))
	}
	f.Fuzz(prepare.Holds)
}
