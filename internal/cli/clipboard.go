package cli

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// clipboardSource takes the clipboard's image, through the desktop's own program.
func clipboardSource(ctx context.Context) (source, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "xclip", "-selection", "clipboard", "-target", "image/png", "-out")
	switch {
	case runtime.GOOS == "darwin":
		cmd = exec.CommandContext(ctx, "osascript", "-e", "the clipboard as «class PNGf»")
	case os.Getenv("WAYLAND_DISPLAY") != "":
		cmd = exec.CommandContext(ctx, "wl-paste", "--type", "image/png")
	}
	image, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return source{}, fmt.Errorf("it needs the program %s", cmd.Args[0])
	}
	// osascript prints «data PNGf89504E47…».
	if digits, ok := bytes.CutPrefix(image, []byte("«data PNGf")); ok {
		image, err = hex.AppendDecode(nil, bytes.TrimRight(digits, "»\n"))
	}
	// xclip can answer with text, whatever type it was asked for.
	if err != nil || !bytes.HasPrefix(image, []byte("\x89PNG")) {
		return source{}, fmt.Errorf("%s found no image on the clipboard", cmd.Args[0])
	}
	return source{"clipboard.png", func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(image)), nil }}, nil
}
