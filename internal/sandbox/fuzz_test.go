package sandbox

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

type recorder struct{ bytes.Buffer }

func (*recorder) Close() error { return nil }

// FuzzFrames plays a child that says anything. Its parent must not panic, nor
// give it a byte from outside its input, nor invent a reply.
func FuzzFrames(f *testing.F) {
	var sound, failed bytes.Buffer
	frames := newFrameWriter(&sound)
	frames.queue(tagRead, appendInt(appendInt(nil, 2), 5))
	frames.queue(tagBlob, []byte("reply"))
	_ = frames.send(tagDone, appendInt(nil, 1))
	_ = newFrameWriter(&failed).send(tagFail, []byte(`no "such" engine`))
	f.Add(sound.Bytes())
	f.Add(failed.Bytes())
	f.Fuzz(func(t *testing.T, said []byte) {
		var sent recorder
		child := newProcess(&sent, io.NopCloser(bytes.NewReader(said)))
		reply, _ := child.exchange(nil, io.NewSectionReader(strings.NewReader("XXiiiiiiiiXX"), 2, 8), 0)
		if _, _, err := readFrame(&sent); err != nil || strings.Trim(sent.String(), "i") != "" {
			t.Errorf("the child was sent %q (error: %v)", sent.String(), err)
		}
		for _, part := range reply {
			if !bytes.Contains(said, part) {
				t.Errorf("the reply has %q", part)
			}
		}
	})
}
