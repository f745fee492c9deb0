package cloud

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"
	"golang.org/x/sync/errgroup"
)

const (
	// refreshGap is how often wrong credentials can make an instance read the
	// secret, and so how long a new key can still be refused.
	refreshGap = 5 * time.Second
	// outageLife is how long old keys serve while the secret cannot be read.
	outageLife = time.Hour
	// readPatience keeps a hanging read from using up a request's time.
	readPatience = 3 * time.Second
	minKeyLength = 16
)

// keyring holds the API keys: a secret's current version and its previous one. Putting
// a new value rotates the key, and taking the AWSPREVIOUS label off the old version
// retires the old key.
type keyring struct {
	client *secretsmanager.Client
	secret string
	now    func() time.Time

	mu       sync.Mutex
	versions []secretVersion // newest first
	readAt   time.Time
	triedAt  time.Time
	err      error // of the last try
}

// APIKeys returns the api.Keys of this deployment.
func (f *Function) APIKeys() func(ctx context.Context, refresh bool) ([]string, error) {
	ring := &keyring{client: f.secrets, secret: f.Require(EnvAPIKeySecret), now: time.Now}
	return ring.keys
}

func (k *keyring) keys(ctx context.Context, refresh bool) ([]string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	now := k.now()
	wanted := refresh || now.Sub(k.readAt) >= secretLife
	if wanted && (now.Sub(k.triedAt) >= refreshGap || k.readAt.IsZero()) {
		k.update(ctx, now)
	}
	// If a credential cannot be checked, the call fails as an outage, and not as
	// unauthorized.
	if k.err != nil && (refresh || now.Sub(k.readAt) >= outageLife) {
		return nil, k.err
	}
	if len(k.versions) == 0 {
		return nil, fmt.Errorf("secret %s holds no key of %d characters or more", k.secret, minKeyLength)
	}
	var keys []string
	for _, version := range k.versions {
		keys = append(keys, version.value)
	}
	// The first key signs tokens. A new key comes second until every instance can know
	// it.
	if now.Sub(k.versions[0].created) < 2*refreshGap {
		slices.Reverse(keys)
	}
	return keys, nil
}

func (k *keyring) update(ctx context.Context, now time.Time) {
	versions, err := k.read(ctx)
	if k.triedAt, k.err = now, err; err != nil {
		slog.ErrorContext(ctx, "the API key cannot be read", "error", err)
		return
	}
	k.readAt, k.versions = now, versions
}

func (k *keyring) read(ctx context.Context) ([]secretVersion, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	var current, previous secretVersion
	var reads errgroup.Group
	reads.Go(func() (err error) {
		current, err = readSecret(ctx, k.client, k.secret, "AWSCURRENT")
		return err
	})
	reads.Go(func() (err error) {
		previous, err = readSecret(ctx, k.client, k.secret, "AWSPREVIOUS")
		if _, none := errors.AsType[*types.ResourceNotFoundException](err); none {
			return nil
		}
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	weak := func(v secretVersion) bool { return len(v.value) < minKeyLength }
	if weak(current) {
		slog.ErrorContext(ctx, "the current API key is too short, and is ignored", "min_length", minKeyLength)
	}
	return slices.DeleteFunc([]secretVersion{current, previous}, weak), nil
}
