package webpage

import (
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/mediatest"
)

var asMarkdown mediatest.Reader = func(page []byte) (media.Prepared, error) {
	return markdown.Build(0, func(w *markdown.Writer) { Read(page, w, Options{Title: true}) }), nil
}

func readings() []struct{ name, page, text string } {
	picture := "data:image/png;base64," + mediatest.Base64(mediatest.PNG(40), "\n")
	return []struct{ name, page, text string }{
		{"title, and no code", `<title> A  page </title><style>p{}</style><script>a()</script><noscript><p>Plain</noscript>`, "Title: A page\n\nPlain"},
		{"XHTML", `<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body><p><a href="http://a.example/" id="x"/>One<br/>two</p></body></html>`, "One\ntwo"},
		{"a slash that ends an address", `<a href=http://a.example/docs/>Docs</a>`, "[Docs](http://a.example/docs/)"},
		{"links that lead nowhere", `<a href="/a">A</a><a href="javascript:b()">B</a> <a href="#c">C</a>`, "A B C"},
		{"a link around paragraphs", `<a href="https://a.example/x"><h2>News</h2><p>More</p></a>`, "## [News](https://a.example/x)\n\nMore"},
		{"code", "<pre>if a:\n\n    # b\n    <b>c</b> ```<br>d</pre>", "````\nif a:\n\n    # b\n    c ```\nd\n````"},
		{"quotes", `<p>Yes<blockquote><p>Sure?<blockquote>Lunch</blockquote></blockquote>`, "Yes\n\n> Sure?\n>\n>> Lunch"},
		{"lists", `<ol type=a><li>x<li value=5>y<ul><li>z</ul></ol>`, "a. x\ne. y\n   - z"},
		{"hidden", `<p>Seen</p><div style="display: none !important"><p>a&nbsp;&zwnj;&nbsp;&zwnj;<p>b</div><div hidden> </div>`, "Seen\n\n[Hidden text: a\nb]"},
		{"a form", `<input type=radio>Yes <input type=radio checked>No <input value=Ann><input type=password value=s><select><option>A<option selected>B</select>`, "[ ] Yes [x] No Ann B"},
		{"formulas", `<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math> <math><semantics><mi>x</mi>` +
			`<annotation encoding="application/x-tex">\xi</annotation></semantics></math><span class="katex-html">x</span>`, `$\frac{a}{b^{2}}$ $\xi$`},
		{"ruby", `<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>`, "漢(かん)"},
		{"pictures", `<img alt=Plot src="` + picture + `"><img src=t.gif width=1 height=1><img src=a.png alt=""> <img src=b.png alt=Map>` +
			`<svg width=16><path d="M0"/></svg> <svg><text>Q1</text><text>Q2</text></svg>`, "[Picture 1: Plot] [Picture not shown: Map] [Diagram not shown: Q1; Q2]"},
		{"a table in a table that lays out the page", `<table><tr><td><img src=s.gif width=1 height=9><td><h1>Bill</h1>` +
			`<table><tr><td>Tea<td>&nbsp;<td>3<tr><td>Jam<td><td>4</table><tr><td>Total<td>7</table>`, "# Bill\n\nTea\t3\nJam\t4\n\nTotal | 7"},
		{"a table in a table of data", `<table><tr><th>Who<th>Has<tr><td>Ann<td><table><tr><td>a<td>1<tr><td>b<td>2</table></table>`, "Who\tHas\nAnn\ta; 1<br>b; 2"},
		{"a span that passes a short row", `<table><tr><td>a<td>b<td rowspan=2>c<tr><td>d<tr><td>e<td>f<td>g</table>`,
			"a\tb\tc\nd\t\t↑\ne\tf\tg\n\n[← and ↑ mark a cell merged with the cell to its left or above.]"},
		{"tags that are never closed", strings.Repeat("<div>", 600) + "a<p>b<script>c</script>", "a\nb"},
		{"a declared encoding, far down", "<!--" + strings.Repeat(" ", 5000) + "--><META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=koi8-r'>\xE4\xC1", "Да"},
		{"a declaration that is out of date", `<meta charset=windows-1252>Zoë`, "Zoë"},
		{"ISO-2022-JP", "<meta charset=iso-2022-jp>\x1B$BF|K\\\x1B(B", "日本"},
	}
}

func TestPages(t *testing.T) {
	for _, r := range readings() {
		if got := strings.TrimSpace(string(asMarkdown.Read(t, r.page).Text)); got != r.text {
			t.Errorf("%s: got\n%s\nwant\n%s", r.name, got, r.text)
		}
	}
}

func TestGrowth(t *testing.T) {
	for _, piece := range []string{"<p>Some <b>text</b>", "<div>a", "<blockquote>a", "<table><tr><td>a<td>", "<tr><td rowspan=9>a<td>b", "<a id='x'/>/>", "<pre><p>a</p>"} {
		t.Run(piece, func(t *testing.T) {
			asMarkdown.GrowsLinearly(t, 1000, func(n int) string { return "<table><tr><td>" + strings.Repeat(piece, n) })
		})
	}
}

func FuzzPage(f *testing.F) {
	for _, r := range readings() {
		f.Add([]byte(r.page))
	}
	f.Fuzz(asMarkdown.Holds)
}
