//go:build avo

// Command asmgen writes the assembly of the package that `go generate` runs it
// in. Each kernel has a twin in plain Go beside its declaration, which defines
// what it does. Kernels check no bounds: their callers have.
package main

import (
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

var kernels = map[string][]func(){
	"adler":   {sums},
	"dct":     {inverse4, inverse8, forward},
	"deflate": {tokenise, putTokens},
	"huffman": {sequential, firstAC, refineAC},
	"inflate": {inflate},
	"jpegenc": {encode},
	"pixel":   {flatten, split, merge, nudge, add, subtract},
	"plane":   {transpose},
	"pngdec":  {unfilterDiagonals, unfilterRow},
	"resize":  {blend},
}

func main() {
	name := os.Getenv("GOPACKAGE")
	if kernels[name] == nil {
		log.Fatalf("package %q has no kernels", name)
	}
	build.Package(".")
	for _, kernel := range kernels[name] {
		kernel()
	}
	build.Generate()
}
