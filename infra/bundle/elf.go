package bundle

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"go/version"
	"regexp"
	"slices"
	"strings"
)

// program is an executable or a shared library for Linux.
type program struct {
	// libraries are the shared libraries that it loads, except those that are part of glibc.
	libraries  []string
	searchPath []string
	// loaded is the file without what the loader never reads, such as its
	// symbols and debugging data. A Mac has no strip for such files.
	loaded []byte
}

func readProgram(data []byte) (p program, err error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return p, err
	}
	libraries, librariesErr := file.ImportedLibraries()
	p.libraries = slices.DeleteFunc(libraries, regexp.MustCompile(`^(lib(c|m|mvec|dl|pthread|resolv|rt|util)\.so|ld-linux)`).MatchString)
	rpath, rpathErr := file.DynString(elf.DT_RPATH)
	runpath, runpathErr := file.DynString(elf.DT_RUNPATH)
	p.searchPath = strings.Split(strings.Join(append(rpath, runpath...), ":"), ":")
	p.loaded, err = loadedPart(file, data)
	return p, errors.Join(err, librariesErr, rpathErr, runpathErr, checkGlibc(file))
}

// checkGlibc refuses what Amazon Linux could not load.
func checkGlibc(file *elf.File) error {
	symbols, err := file.ImportedSymbols()
	for _, symbol := range symbols {
		// Go's versions are ordered as glibc's are.
		if needed, ok := strings.CutPrefix(symbol.Version, "GLIBC_"); ok && version.Compare("go"+needed, "go"+lambdaGlibc) > 0 {
			return fmt.Errorf("it needs glibc %s, and Lambda has %s", needed, lambdaGlibc)
		}
	}
	return err
}

// loadedPart ends the file with its last segment.
func loadedPart(file *elf.File, data []byte) ([]byte, error) {
	var header elf.Header64
	if _, err := binary.Decode(data, binary.LittleEndian, &header); err != nil {
		return nil, err
	}
	segments := make([]elf.Prog64, header.Phnum)
	if _, err := binary.Decode(data[header.Phoff:], binary.LittleEndian, segments); err != nil {
		return nil, err
	}
	data = withoutICUData(file, slices.Clone(data), segments)
	var end uint64
	for _, segment := range segments {
		end = max(end, segment.Off+segment.Filesz)
	}
	header.Shoff, header.Shnum, header.Shstrndx = 0, 0, 0
	_, headerErr := binary.Encode(data, binary.LittleEndian, header)
	_, segmentsErr := binary.Encode(data[header.Phoff:], binary.LittleEndian, segments)
	return data[:end], errors.Join(headerErr, segmentsErr)
}

// withoutICUData empties ICU's 32 MiB of locales and code pages, as ICU's own
// stub library does, and returns any other file as it is. Both engines would not
// fit with them. Only libxml2 and curl link ICU, and neither engine is given XML
// or a network.
func withoutICUData(file *elf.File, data []byte, segments []elf.Prog64) []byte {
	symbols, _ := file.DynamicSymbols() // a file that has none is not ICU's
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Size > 1<<20 && strings.HasPrefix(s.Name, "icudt") })
	first := &segments[0]
	if i < 0 || elf.ProgType(first.Type) != elf.PT_LOAD || first.Off != first.Vaddr || symbols[i].Value >= first.Filesz {
		return data
	}
	// The data starts with the size of its header, and a count of items follows that.
	count := symbols[i].Value + uint64(binary.LittleEndian.Uint16(data[symbols[i].Value:]))
	binary.LittleEndian.PutUint32(data[count:], 0)

	// The loader fills the rest of the segment with zeros. Whole pages are cut,
	// so that the later segments stay aligned.
	from, end := count+4, first.Filesz
	cut := (end - from) / first.Align * first.Align
	first.Filesz = from
	for i := range segments {
		if s := &segments[i]; s.Off >= end {
			s.Off -= cut
		} else if s.Off >= from {
			*s = elf.Prog64{} // a note that lay after the data
		}
	}
	return slices.Delete(data, int(from), int(from+cut))
}
