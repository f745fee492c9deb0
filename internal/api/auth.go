package api

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/attache/attache/internal/attachments"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/wire"
)

// Keys gives the API keys that are valid now, newest first. refresh is set
// after a credential matched none, since the key may just have been rotated.
type Keys func(ctx context.Context, refresh bool) ([]string, error)

// The OpenAPI names of the credentials.
const (
	schemeKey   = "apiKey"
	schemeUser  = "user"
	schemeToken = "browserToken"
)

// access says who may make a call.
type access int

const (
	backends access = iota
	backendsAndBrowsers
	// anyCaller is for calls that touch no user's data, so that a backend need not name
	// a user.
	anyCaller
)

func (level access) security() []map[string][]string {
	backend, browser := map[string][]string{schemeKey: {}, schemeUser: {}}, map[string][]string{schemeToken: {}}
	switch level {
	case backendsAndBrowsers:
		return []map[string][]string{backend, browser}
	case anyCaller:
		return []map[string][]string{{schemeKey: {}}, browser}
	default:
		return []map[string][]string{backend}
	}
}

const longestUser = 1024

type callerKey struct{}

// guard runs before the body is read, so that a request without credentials costs
// little.
func (a *API) guard(level access) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		if _, invoked := ctx.Context().Value(callerKey{}).(attachments.Caller); invoked {
			next(ctx) // IAM has authenticated a direct invocation
			return
		}
		caller, err := a.authorize(ctx, level)
		if err == nil {
			next(huma.WithValue(ctx, callerKey{}, caller))
			return
		}
		p := a.explain(ctx.Context(), err)
		if p.Status == http.StatusUnauthorized {
			ctx.SetHeader("WWW-Authenticate", "Bearer")
		}
		writeProblem(ctx, p)
	}
}

func (a *API) authorize(ctx huma.Context, level access) (attachments.Caller, error) {
	scheme, credential, _ := strings.Cut(ctx.Header("Authorization"), " ")
	if credential = strings.TrimSpace(credential); !strings.EqualFold(scheme, "Bearer") || credential == "" {
		return attachments.Caller{}, unauthorized("send Authorization: Bearer, with the API key or a token")
	}
	caller, err := a.authenticate(ctx.Context(), credential, false)
	if errors.Is(err, errUnknownCredential) {
		caller, err = a.authenticate(ctx.Context(), credential, true)
	}
	switch {
	case errors.Is(err, errUnknownCredential):
		return caller, unauthorized("the key or token is not valid")
	case err == nil && caller.Browser && level == backends:
		return caller, wire.NewProblem(http.StatusForbidden, wire.CodeForbidden, "only a backend may make this call")
	case err != nil || caller.Browser || level == anyCaller:
		return caller, err
	}
	user, encoded := ctx.Header(wire.UserHeader), ctx.Header(wire.EncodedUserHeader)
	if encoded == "" {
		return backendFor(wire.UserHeader, user)
	}
	decoded, err := url.PathUnescape(encoded)
	if err != nil || user != "" {
		return caller, wire.Invalid(wire.EncodedUserHeader, "it must be percent-encoded, and come without %s", wire.UserHeader)
	}
	return backendFor(wire.EncodedUserHeader, decoded)
}

func backendFor(field, user string) (attachments.Caller, error) {
	if user == "" || len(user) > longestUser {
		return attachments.Caller{}, wire.NewProblem(http.StatusBadRequest, wire.CodeInvalidRequest,
			"%s: give your own id for the end user, in 1 to %d bytes", field, longestUser)
	}
	return attachments.Caller{User: ledger.HashUser(user)}, nil
}

var errUnknownCredential = errors.New("unknown credential")

// authenticate returns the zero Caller for a backend.
func (a *API) authenticate(ctx context.Context, credential string, refresh bool) (attachments.Caller, error) {
	keys, err := a.keys(ctx, refresh)
	if err != nil {
		return attachments.Caller{}, err
	}
	for _, key := range keys {
		if sameSecret(credential, key) {
			return attachments.Caller{}, nil
		}
		if claims, ok := openToken(credential, key); ok {
			return claims.caller(time.Now())
		}
	}
	return attachments.Caller{}, errUnknownCredential
}

// sameSecret compares hashes, so that its running time does not even reveal the
// secret's length.
func sameSecret(a, b string) bool {
	hashA, hashB := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(hashA[:], hashB[:]) == 1
}

func unauthorized(why string) error {
	return wire.NewProblem(http.StatusUnauthorized, wire.CodeUnauthorized, "%s", why)
}
