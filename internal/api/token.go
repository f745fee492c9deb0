package api

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/attache/attache/internal/attachments"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/wire"
)

// A token is fields joined by dots: tokenTag, the user's hash, the conversation's hash
// or nothing, the expiry in Unix seconds, the grant if there is one, and an HMAC of
// those under the API key. Nothing is stored, and retiring a key makes its tokens
// invalid.
const tokenTag = "attache1"

const defaultTokenLife = 15 * time.Minute

type claims struct {
	user         ledger.UserID
	conversation ledger.ConversationID
	expires      time.Time
	// grant is an attachments.Grant as JSON in base64, or empty.
	grant string
}

func claimsFor(user ledger.UserID, req wire.TokenRequest, now time.Time) claims {
	const mb = 1_000_000
	life := cmp.Or(time.Duration(req.TTLSeconds)*time.Second, defaultTokenLife)
	c := claims{user: user, conversation: ledger.HashConversation(req.Conversation), expires: now.Add(life).Round(time.Second).UTC()}
	grant := attachments.Grant{Library: req.Library, FileBytes: int64(req.MaxFileMB) * mb, StoredBytes: int64(req.StoredMB) * mb, Kinds: req.Kinds}
	if data, _ := json.Marshal(grant); string(data) != "{}" { // numbers and strings only
		c.grant = base64.RawURLEncoding.EncodeToString(data)
	}
	return c
}

func (c claims) seal(key string) string {
	body := strings.Join([]string{tokenTag, string(c.user), string(c.conversation), strconv.FormatInt(c.expires.Unix(), 10)}, ".")
	if c.grant != "" {
		body += "." + c.grant
	}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(body))
	return body + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// openToken accepts only the very text that seal gives.
func openToken(token, key string) (claims, bool) {
	fields := strings.SplitN(token, ".", 6)
	if len(fields) < 5 {
		return claims{}, false
	}
	expires, _ := strconv.ParseInt(fields[3], 10, 64)
	c := claims{user: ledger.UserID(fields[1]), conversation: ledger.ConversationID(fields[2]), expires: time.Unix(expires, 0)}
	if len(fields) == 6 {
		c.grant = fields[4]
	}
	return c, sameSecret(token, c.seal(key))
}

func (c claims) caller(now time.Time) (attachments.Caller, error) {
	if !now.Before(c.expires) {
		return attachments.Caller{}, wire.NewProblem(http.StatusUnauthorized, wire.CodeTokenExpired, "the token has expired; get a new one from your backend")
	}
	caller := attachments.Caller{User: c.user, Browser: true, Conversation: c.conversation}
	grant, err := base64.RawURLEncoding.DecodeString(c.grant)
	if err == nil && len(grant) > 0 {
		err = json.Unmarshal(grant, &caller.Grant)
	}
	return caller, err
}
