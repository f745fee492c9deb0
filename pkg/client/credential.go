package client

import (
	"context"
	"fmt"
	"strings"
)

// credential is an API key, or a token that can be renewed.
type credential struct {
	renew func(context.Context) (string, error) // nil for an API key
	// current holds exactly one credential. Taking it out acts as a lock, so that
	// callers share one renewal and can stop waiting for it.
	current chan string
}

func newCredential(apiKey string, renew func(context.Context) (string, error)) *credential {
	c := &credential{renew: renew, current: make(chan string, 1)}
	c.current <- strings.TrimSpace(apiKey) // a key read from a file ends in a line break
	return c
}

// get returns the credential, and renews it first if it is empty or equals expired.
func (c *credential) get(ctx context.Context, expired string) (string, error) {
	var value string
	select {
	case value = <-c.current:
		defer func() { c.current <- value }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if c.renew != nil && (value == "" || value == expired) {
		token, err := c.renew(ctx)
		if err != nil {
			return "", fmt.Errorf("getting a token: %w", err)
		}
		value = token
	}
	return value, nil
}
