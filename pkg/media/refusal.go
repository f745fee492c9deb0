package media

import "fmt"

// Code says why a file is refused. Codes are API.
type Code string

// The refusal codes.
const (
	EmptyFile           Code = "empty_file"
	TooLarge            Code = "too_large"
	TooManyPixels       Code = "too_many_pixels"
	Corrupt             Code = "corrupt"
	PasswordProtected   Code = "password_protected"
	UnsupportedEncoding Code = "unsupported_encoding"
	UnsupportedMedia    Code = "unsupported_media"
	UploadMissing       Code = "upload_missing"
	QuotaExceeded       Code = "quota_exceeded"
	// OutOfRange refuses a rendition, never a file: it names pages, lines or
	// a sheet that the file does not have.
	OutOfRange Code = "out_of_range"
)

// Refusal is an error that is the file's fault, so trying again cannot help.
type Refusal struct {
	Code Code `json:"code"`
	// Cause is written for the person who attached the file. It follows the
	// file's name and a colon: "the image is cut short".
	Cause string `json:"cause"`
}

// Refuse makes a Refusal with a formatted cause.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Cause: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Cause }

// Message names the file and the cause.
func (r *Refusal) Message(name string) string { return name + ": " + r.Cause }
