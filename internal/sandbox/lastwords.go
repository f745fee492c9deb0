package sandbox

import (
	"bytes"
	"regexp"
)

// lastWords keeps the start of what the Go runtime writes as a child dies. That text
// is never passed on unchanged: a panic's message could quote the file.
type lastWords struct {
	text        []byte
	outOfMemory bool
}

func (w *lastWords) Write(p []byte) (int, error) {
	// The garbage collector does not check that it got memory for its span queue, so a
	// fault there also means that memory ran out.
	for _, sign := range []string{"out of memory", "cannot allocate memory", "runtime.(*spanQueue)"} {
		w.outOfMemory = w.outOfMemory || bytes.Contains(p, []byte(sign))
	}
	const most = 16 << 10
	w.text = append(w.text, p[:min(len(p), most-len(w.text))]...)
	return len(p), nil
}

// place names the line of source at which the child crashed.
func (w *lastWords) place() string {
	_, trace, _ := bytes.Cut(w.text, []byte("\ngoroutine "))
	for _, frame := range regexp.MustCompile(`\n\t\S*?([\w.@-]+/\w+\.(?:go|s):\d+)\s`).FindAllSubmatch(trace, -1) {
		if !bytes.HasPrefix(frame[1], []byte("runtime/")) {
			return string(frame[1])
		}
	}
	return "an unknown place"
}

// withoutQuotes bounds an error's text, and leaves out what it quotes, which is
// how errors show a piece of their input.
func withoutQuotes(message []byte) []byte {
	message = regexp.MustCompile(`(?s)["'`+"`"+`].*`).ReplaceAll(message, []byte("…"))
	return message[:min(len(message), 200)]
}
