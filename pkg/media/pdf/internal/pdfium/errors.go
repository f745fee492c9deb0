package pdfium

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	failures "github.com/klippa-app/go-pdfium/errors"
	"github.com/tetratelabs/wazero/sys"
)

// The verdicts on a file. Any other error says nothing about it.
var (
	ErrPassword   = errors.New("a password is needed")
	ErrEncryption = errors.New("the encryption is unknown")
	ErrDamaged    = errors.New("the file is damaged")
)

// IsVerdict reports whether an error is the file's fault.
func IsVerdict(err error) bool {
	return errors.Is(err, ErrPassword) || errors.Is(err, ErrEncryption) || errors.Is(err, ErrDamaged)
}

// explain turns PDFium's own errors into verdicts on the file. A crash inside
// PDFium is a verdict too: PDFium sees only the file, in memory of a fixed size, so the same
// bytes crash it again.
func explain(err error) error {
	is := func(failure error) bool { return errors.Is(err, failure) }
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	_, aborted := errors.AsType[*sys.ExitError](err)
	switch {
	case err == nil:
		return nil
	case is(failures.ErrPassword):
		return ErrPassword
	case is(failures.ErrSecurity):
		return ErrEncryption
	case aborted, slices.ContainsFunc([]error{failures.ErrFormat, failures.ErrFile, failures.ErrPage, failures.ErrUnknown, failures.ErrSuccess}, is),
		// The libraries give these no type.
		slices.ContainsFunc([]string{"wasm error:", "of pages failed", "of document failed", "too large", "empty image"}, says):
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return fmt.Errorf("run PDFium: %w", err)
}
