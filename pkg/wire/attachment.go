// Package wire holds the JSON of Attaché's HTTP API, for the server and the Go
// client alike. The OpenAPI document is generated from these types.
package wire

import (
	"strings"
	"time"

	"github.com/attache/attache/pkg/media"
)

// A backend names the end user, by its own id for them, in one of two headers.
const (
	// UserHeader carries the id unchanged.
	UserHeader = "Attache-User"
	// EncodedUserHeader carries the id percent-encoded. It works for any id, whereas a plain
	// header loses outer spaces and cannot carry every character.
	EncodedUserHeader = "Attache-User-Encoded"
)

// RefPrefix turns an id into the reference that a chat history keeps.
const RefPrefix = "attachment:"

// ParseRef returns the id in a reference, which may also be a bare id.
func ParseRef(ref string) string { return strings.TrimPrefix(ref, RefPrefix) }

// Status says whether a file has been uploaded and prepared.
type Status string

// A file is pending until it is ready or rejected, and its status never changes after that.
const (
	Pending  Status = "pending"
	Ready    Status = "ready"
	Rejected Status = "rejected"
)

// Activity is an engine's slow work, such as OCR, on a file that is already ready.
type Activity string

// The activities.
const (
	ReadingText  Activity = "reading_text"
	Describing   Activity = "describing"
	Transcribing Activity = "transcribing"
	Converting   Activity = "converting"
)

// Attachment is the record of one file.
type Attachment struct {
	ID      string     `json:"id,omitempty"`
	Ref     string     `json:"ref,omitempty" doc:"The reference to store in a chat history."`
	Status  Status     `json:"status" enum:"pending,ready,rejected"`
	Name    string     `json:"name"`
	Size    int64      `json:"size"`
	SHA256  string     `json:"sha256,omitempty"`
	Kind    media.Kind `json:"kind,omitempty" enum:"image,pdf,office,text,audio,video,other"`
	MIME    string     `json:"mime,omitempty" doc:"The media type, detected from the bytes and not from the name."`
	Summary string     `json:"summary,omitempty" doc:"A one-line description to show to a person."`
	Library bool       `json:"library,omitempty" doc:"The file is in the user's library."`

	Pages            int      `json:"pages,omitempty"`
	PagesWithoutText []int    `json:"pages_without_text,omitempty"`
	Sheets           []string `json:"sheets,omitempty" doc:"The names of the first 200 sheets."`
	SheetCount       int      `json:"sheet_count,omitempty"`
	Lines            int      `json:"lines,omitempty"`
	Encoding         string   `json:"encoding,omitempty" doc:"The encoding of a text file that was not UTF-8."`
	Width            int      `json:"width,omitempty" doc:"The original's width in pixels, after its rotation is applied."`
	Height           int      `json:"height,omitempty" doc:"The original's height in pixels, after its rotation is applied."`
	Resized          bool     `json:"resized,omitempty"`
	Seconds          float64  `json:"seconds,omitempty"`

	Warnings []media.Warning `json:"warnings,omitempty"`
	Error    *FileError      `json:"error,omitempty"`
	Working  []Activity      `json:"working,omitempty" doc:"What engines are doing with the file: reading_text, describing, transcribing or converting. The file can be sent meanwhile. Present only in the response to a GET of one file."`

	Upload       *Upload   `json:"upload,omitempty" doc:"The request that uploads the bytes. Present only in the response that creates the record, and only if the bytes are needed."`
	PartSize     int64     `json:"part_size,omitempty" doc:"The size of each part in bytes. A resumable file has it in place of upload."`
	DownloadURL  string    `json:"download_url,omitempty" doc:"Downloads the original. Valid for 15 minutes."`
	PreviewURL   string    `json:"preview_url,omitempty" doc:"The copy of an image that is sent to models. Valid for 15 minutes."`
	ThumbnailURL string    `json:"thumbnail_url,omitempty" doc:"An image's thumbnail, at most 256 pixels on each side. Valid for 15 minutes."`
	TextURL      string    `json:"text_url,omitempty" doc:"The whole extracted text, in UTF-8. Valid for 15 minutes."`
	Delivery     *Delivery `json:"delivery,omitempty" doc:"How the file would reach the model that ?model= names. Absent without that parameter."`
}

// FileError says why a file was rejected.
type FileError struct {
	Code    media.Code `json:"code"`
	Message string     `json:"message"`
}

// Upload is the one request that stores a file's bytes. It works only once: if a repeat gets
// 412, the first request succeeded.
type Upload struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers" doc:"Send each header unchanged. The body must have the declared size."`
}

// Part is a byte range of a resumable file, and the PUT that stores it.
type Part struct {
	Number  int               `json:"number" doc:"The first part is number 1."`
	Offset  int64             `json:"offset"`
	Size    int64             `json:"size"`
	URL     string            `json:"url" doc:"Takes a PUT of exactly size bytes. Valid for 15 minutes."`
	Headers map[string]string `json:"headers" doc:"Send each header unchanged."`
}

// PartList has the parts that are still missing.
type PartList struct {
	Parts []Part `json:"parts" nullable:"false" doc:"Empty once the upload is complete."`
}

// Delivery says how one file reaches one model.
type Delivery struct {
	As         As         `json:"as" enum:"native,text,preview,page_images,frames,provider_file,note"`
	Tokens     int        `json:"tokens"`
	Coverage   string     `json:"coverage,omitempty"`
	Reason     string     `json:"reason,omitempty" doc:"Why the model gets less than the whole file."`
	ReasonCode ReasonCode `json:"reason_code,omitempty" doc:"A stable code for the main cause in reason."`
}

// CreateRequest describes a file before its bytes are uploaded.
type CreateRequest struct {
	Name         string   `json:"name" minLength:"1" maxLength:"1024"`
	Size         int64    `json:"size" minimum:"0"`
	SHA256       string   `json:"sha256,omitempty" pattern:"^([0-9a-fA-F]{64})?$" doc:"Skips the upload if this user already has these bytes."`
	Conversation string   `json:"conversation,omitempty" maxLength:"256"`
	Model        string   `json:"model,omitempty" maxLength:"2048" doc:"Refuse the file if this model could not use it in any form."`
	Fallbacks    []string `json:"fallbacks,omitempty" maxItems:"8"`
	RetainDays   *int     `json:"retain_days,omitempty" minimum:"0" maximum:"36500" doc:"Backends only. Days to keep the file after its last use. With 0, a sent file does not expire, but it is still deleted with the last conversation that it is attached to."`
	Library      bool     `json:"library,omitempty" doc:"Puts the file in the user's library, so that it outlives its conversations. Only backends, and tokens created with library, may set it."`
	Encoding     string   `json:"encoding,omitempty" maxLength:"64" doc:"The encoding of a text file, such as windows-1250. Without it, the encoding is detected."`
	Resumable    bool     `json:"resumable,omitempty" doc:"Upload the bytes in parts, so that a dropped connection loses only the parts in progress."`
	// RequestID makes the call safe to repeat after a dropped connection.
	RequestID string `json:"request_id,omitempty" minLength:"16" maxLength:"128" doc:"A random value. A repeated call with the same value gets the same record, with a fresh upload URL."`
}

// AttachRequest attaches files to a conversation.
type AttachRequest struct {
	IDs     []string `json:"ids" maxItems:"2000" nullable:"false"`
	Message string   `json:"message,omitempty" maxLength:"256" doc:"Your id for the message that carries the files. All calls with that id count towards max_per_message."`
	Owner   string   `json:"owner,omitempty" maxLength:"1024" doc:"The user whose files these are, if not the caller's."`
}

// AttachmentList is the answer to an attach call, or one page of a listing.
type AttachmentList struct {
	Attachments []Attachment `json:"attachments" nullable:"false"`
	Missing     []string     `json:"missing,omitempty" doc:"When a forked conversation attaches a whole history: the ids whose files no longer exist."`
	Next        string       `json:"next,omitempty" doc:"Pass it as ?next= for the following page."`
}

// TokenRequest asks for a token that a browser may hold.
type TokenRequest struct {
	TTLSeconds   int          `json:"ttl_seconds,omitempty" minimum:"1" maximum:"86400" doc:"The token's lifetime. The default is 900."`
	Conversation string       `json:"conversation,omitempty" maxLength:"256" doc:"Confines the token to one conversation."`
	Library      bool         `json:"library,omitempty" doc:"Lets the token add files to the user's library, and delete them."`
	MaxFileMB    int          `json:"max_file_mb,omitempty" minimum:"1" maximum:"100000000" doc:"The largest file that the token may upload. The service's own limits still apply."`
	StoredMB     int          `json:"stored_mb,omitempty" minimum:"1" maximum:"100000000" doc:"A storage quota: the token cannot upload a file that would take the user's total above it."`
	Kinds        []media.Kind `json:"kinds,omitzero" minItems:"1" maxItems:"7" nullable:"false" enum:"image,pdf,office,text,audio,video,other" doc:"The only kinds of file that the token may upload."`
}

// UserUsage is what a user has stored. Rejected files do not count.
type UserUsage struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes" doc:"The total size of the files."`
}

// Token lets a browser upload, view and list one user's files.
type Token struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}
