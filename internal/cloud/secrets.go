package cloud

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
)

// secretLife is how long a secret is used before it is read again, and so how
// long a retired key can still be accepted.
const secretLife = 5 * time.Minute

type secretVersion struct {
	value   string
	created time.Time
}

func readSecret(ctx context.Context, client *secretsmanager.Client, secret, stage string) (secretVersion, error) {
	out, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &secret, VersionStage: &stage})
	if err != nil {
		return secretVersion{}, fmt.Errorf("read secret %s: %w", secret, err)
	}
	// A value that was put from a file ends in a newline.
	return secretVersion{strings.TrimSpace(aws.ToString(out.SecretString)), aws.ToTime(out.CreatedDate)}, nil
}

// cachedSecret gives a secret's current value. It reads nothing until it is called, so
// a function that never calls it needs no permission to read the secret.
func cachedSecret(client *secretsmanager.Client, secret string) func(context.Context) (string, error) {
	var (
		mu     sync.Mutex
		value  string
		readAt time.Time
	)
	return func(ctx context.Context) (string, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(readAt) >= secretLife {
			version, err := readSecret(ctx, client, secret, "AWSCURRENT")
			if err != nil {
				return "", err
			}
			value, readAt = version.value, time.Now()
		}
		return value, nil
	}
}
