package heif

import "testing"

// The linker leaves a go:linkname variable empty if its target is renamed.
func TestTheLibrariesAreLinkedIn(t *testing.T) {
	for kind, l := range map[string]library{kindHEVC: libheif, kindAV1: libavif} {
		if len(l) == 0 {
			t.Fatalf("the library for %s is empty: its go:linkname in program.go names a variable that the gen2brain module no longer has", kind)
		}
		p, err := programFor(kind)
		if err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		arguments := map[string]int{kindHEVC: 9, kindAV1: 10}[kind]
		if decode := p.code.ExportedFunctions()["decode"]; decode == nil || len(decode.ParamTypes()) != arguments {
			t.Errorf("the library for %s no longer exports a decode of %d arguments", kind, arguments)
		}
	}
}
