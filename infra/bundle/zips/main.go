// Command zips builds the functions' zips into a directory.
package main

import (
	"flag"
	"log"

	"github.com/attache/attache/infra/bundle"
)

func main() {
	log.SetFlags(0)
	name := flag.String("architecture", "", "x86_64 (the default) or arm64")
	dir := flag.String("out", "dist", "where the zips go")
	flag.Parse()
	arch, err := bundle.ParseArchitecture(*name)
	if err == nil {
		err = bundle.Build(*dir, arch)
	}
	if err != nil {
		log.Fatal(err)
	}
}
