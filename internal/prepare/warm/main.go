// Command warm compiles the WebAssembly decoders into a directory that ships
// beside the process function. The result serves machines of the system and
// architecture that the command ran on.
package main

import (
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/attache/attache/internal/prepare"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: warm DIR")
	}
	if err := prepare.FillCache(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	if err := filepath.WalkDir(os.Args[1], makeReadable); err != nil {
		log.Fatal(err)
	}
}

// makeReadable lets Lambda's user read what wazero wrote for its owner alone.
func makeReadable(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if entry.IsDir() {
		return os.Chmod(path, 0o755)
	}
	return os.Chmod(path, 0o644)
}
