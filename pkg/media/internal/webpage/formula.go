package webpage

import (
	"strings"

	"golang.org/x/net/html"
)

// formula gives MathML as LaTeX, and prefers the LaTeX source if the page has kept
// it.
func formula(math *html.Node) string {
	for n := range math.Descendants() {
		if n.Data == "annotation" && attribute(n, "encoding") == "application/x-tex" {
			return words(n)
		}
	}
	if source := attribute(math, "alttext"); source != "" {
		return source
	}
	var latex strings.Builder
	writeFormula(math, &latex)
	return latex.String()
}

func writeFormula(n *html.Node, latex *strings.Builder) {
	// What stands before each of the element's operands, and after the last.
	around, between := []string(nil), ""
	switch n.Data {
	case "annotation", "annotation-xml":
		return
	case "mfrac":
		around = []string{`\frac{`, "}{", "}"}
	case "msup", "mover":
		around = []string{"", "^{", "}"}
	case "msub", "munder":
		around = []string{"", "_{", "}"}
	case "msubsup", "munderover":
		around = []string{"", "_{", "}^{", "}"}
	case "mroot":
		around = []string{"{", "}^{1/", "}"}
	case "msqrt":
		around = []string{`\sqrt{`, "}"}
	case "mfenced":
		around, between = []string{"(", ")"}, ","
	case "mtable":
		around, between = []string{`\begin{matrix}`, `\end{matrix}`}, `\\`
	case "mtr":
		between = "&"
	}
	operands := 0
	for child := range n.ChildNodes() {
		switch child.Type {
		case html.TextNode:
			latex.WriteString(strings.TrimSpace(child.Data))
		case html.ElementNode:
			if operands < len(around)-1 {
				latex.WriteString(around[operands])
			} else if operands > 0 {
				latex.WriteString(between)
			}
			operands++
			writeFormula(child, latex)
		}
	}
	if operands > 0 && around != nil {
		latex.WriteString(around[len(around)-1])
	}
}
