package ledger

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// UserID is the hash of a backend's id for an end user, which is never stored.
type UserID string

// ConversationID is the hash of a backend's id for a conversation. The zero
// value is no conversation.
type ConversationID string

// HashUser gives the id under which a user's records and objects are kept.
func HashUser(id string) UserID { return UserID(digest(idLength*5/8, id)) }

// HashConversation gives the id under which a conversation is kept.
func HashConversation(id string) ConversationID {
	if id == "" {
		return ""
	}
	return ConversationID(digest(15, id))
}

const (
	idPrefix = "att_"
	idLength = 32
	// Lower case, because embedded storage may be on a file system that
	// ignores case; and in ASCII order, so that ids sort by time.
	alphabet = "0123456789abcdefghjkmnpqrstvwxyz"
)

// newID makes an id that sorts by time, and is as hard to guess as the seed.
func (tx *Tx) newID() string {
	tx.ids++
	random := sha256.Sum256(fmt.Append(nil, tx.seed, tx.ids))
	raw := binary.BigEndian.AppendUint64(nil, uint64(tx.now.UnixMilli()))[2:]
	return idPrefix + encoding.EncodeToString(append(raw, random[:]...))[:idLength]
}

// TimeOf returns when an id was made.
func TimeOf(id string) time.Time {
	var millis [8]byte
	raw, _ := encoding.DecodeString(strings.TrimPrefix(id, idPrefix)) // ids are our own
	copy(millis[2:], raw)
	return time.UnixMilli(int64(binary.BigEndian.Uint64(millis[:])))
}

// IsID reports whether s has the shape of an id, and so is safe in a key.
func IsID(s string) bool {
	body, ok := strings.CutPrefix(s, idPrefix)
	return ok && IsUserID(body)
}

// IsUserID reports whether s has the shape of a UserID.
func IsUserID(s string) bool { return len(s) == idLength && strings.Trim(s, alphabet) == "" }

// ParseRefs returns the distinct ids in references, in order.
func ParseRefs(refs []string) []string {
	ids, seen := make([]string, 0, len(refs)), make(map[string]bool, len(refs))
	for _, ref := range refs {
		if id := wire.ParseRef(ref); !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	return ids
}

func digest(size int, s string) string {
	sum := sha256.Sum256([]byte(s))
	return encoding.EncodeToString(sum[:size])
}

var encoding = base32.NewEncoding(alphabet)

// The first part of a sort key names the sort of record.
const (
	userKey         = "user"
	fileTag         = "file"
	libraryTag      = "library"
	requestTag      = "request"
	contentTag      = "content"
	bundleTag       = "bundle"
	conversationTag = "conversation"
	linkTag         = "link"
	messageTag      = "message"
	erasureTag      = "erasure"
)

func key(parts ...string) string { return strings.Join(parts, "#") }

func fileKey(id string) string                { return key(fileTag, id) }
func bundleKey(id string) string              { return key(bundleTag, id) }
func conversationKey(c ConversationID) string { return key(conversationTag, string(c)) }

// FileID returns the id in the sort key of a file.
func FileID(sortKey string) string { return strings.TrimPrefix(sortKey, fileKey("")) }

// contentKey is the key of the content which a new upload may share.
func (tx *Tx) contentKey(sha string) string { return tx.recipeKey(sha, media.Recipe) }

func (tx *Tx) recipeKey(sha string, recipe int) string {
	if recipe == 0 {
		return key(contentTag, tx.epoch(), sha)
	}
	return key(contentTag, tx.epoch(), sha, strconv.Itoa(recipe))
}

func (tx *Tx) libraryPrefix() string { return key(libraryTag, tx.epoch(), "") }

func (tx *Tx) linkPrefix(c ConversationID) string { return key(linkTag, tx.epoch(), string(c), "") }

func (tx *Tx) messagePrefix(c ConversationID) string {
	return key(messageTag, tx.epoch(), string(c), "")
}
