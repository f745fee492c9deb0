package attachments

import (
	"net/http"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// Caller is who makes a call.
type Caller struct {
	User ledger.UserID
	// Browser marks the holder of a token, who may be confined to a
	// Conversation.
	Browser      bool
	Conversation ledger.ConversationID
	Grant
}

// Grant is a token's own permissions and limits. Its JSON is stored in the token.
type Grant struct {
	Library bool `json:"library,omitempty"`
	// These can only lower the service's limits. A zero value leaves the service's limit unchanged.
	FileBytes   int64        `json:"file,omitempty"`
	StoredBytes int64        `json:"stored,omitempty"`
	Kinds       []media.Kind `json:"kinds,omitempty"`
}

// Limits narrows the service's limits to the caller's.
func (c Caller) Limits(service media.Limits) media.Limits {
	return service.Narrow(c.FileBytes, c.Kinds)
}

func (c Caller) managesLibrary() bool { return !c.Browser || c.Library }

func (c Caller) checkDeletion(f *ledger.File) error {
	switch {
	case f.Library && !c.managesLibrary():
		return forbidden("the attachment is in the library, which this token may not change")
	case c.Browser && f.Sent() && !f.Library:
		return forbidden("the attachment has been sent, so only a backend may delete it")
	}
	return nil
}

// conversation resolves a conversation that the caller names, or leaves out.
func (c Caller) conversation(name string) (ledger.ConversationID, error) {
	id := ledger.HashConversation(name)
	switch {
	case c.Conversation == "":
		return id, nil
	case id == "" || id == c.Conversation:
		return c.Conversation, nil
	}
	return "", forbidden("this token is confined to another conversation")
}

func forbidden(why string) error {
	return wire.NewProblem(http.StatusForbidden, wire.CodeForbidden, "%s", why)
}
