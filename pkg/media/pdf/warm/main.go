// Command warm compiles PDFium into a directory that ships beside the process
// function. The result serves machines of the architecture that it runs on.
package main

import (
	"log"
	"os"

	"github.com/attache/attache/pkg/media/pdf"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: warm DIR")
	}
	if err := pdf.Warm(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
