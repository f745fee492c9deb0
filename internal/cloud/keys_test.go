//go:build aws

package cloud

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/attache/attache/internal/cloud/cloudtest"
)

const oldKey, newKey = "the-key-that-came-first", "the-key-that-came-next"

func TestKeyring(t *testing.T) {
	moto := cloudtest.Moto(t)
	for name, test := range map[string]func(*ringTest){
		"a rotation refuses neither key": func(r *ringTest) {
			r.put(newKey + "\n")
			r.want(false, oldKey)
			r.pass(refreshGap)
			// Other instances may not know the new key yet, so the old one signs.
			r.want(true, oldKey, newKey)
			r.pass(2 * refreshGap)
			r.want(false, newKey, oldKey)
		},
		"a retired key goes with no call to prompt it": func(r *ringTest) {
			r.put(newKey)
			r.pass(secretLife)
			r.want(false, newKey, oldKey)
			r.retire()
			r.pass(secretLife)
			r.want(false, newKey)
		},
		"wrong credentials do not hammer the secret": func(r *ringTest) {
			r.pass(refreshGap)
			before := r.reads.Load()
			for range 100 {
				r.want(true, oldKey)
			}
			if reads := r.reads.Load() - before; reads != 2 {
				r.Errorf("%d reads, want one of each version", reads)
			}
		},
		"known keys outlast a short outage": func(r *ringTest) {
			r.down.Store(true)
			r.pass(secretLife)
			r.want(false, oldKey)
			r.want(true)
			r.pass(outageLife)
			r.want(false)
			r.down.Store(false)
			r.pass(refreshGap)
			r.want(false, oldKey)
		},
		"a short key is never accepted": func(r *ringTest) {
			r.put("password")
			r.pass(secretLife)
			r.want(false, oldKey)
			r.retire()
			r.pass(secretLife)
			r.want(false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRingTest(t, moto)
			r.want(false, oldKey)
			test(r)
		})
	}
}

type ringTest struct {
	*testing.T
	ring         *keyring
	operator     *secretsmanager.Client
	firstVersion *string
	now          time.Time
	reads        atomic.Int64
	down         atomic.Bool
}

func newRingTest(t *testing.T, moto string) *ringTest {
	r := &ringTest{T: t, operator: secretsmanager.NewFromConfig(cloudtest.Config(moto)), now: time.Now()}
	created, err := r.operator.CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: new(rand.Text()), SecretString: new(oldKey)})
	r.must(err)
	endpoint := cloudtest.Listen(t, func(w http.ResponseWriter, request *http.Request) {
		if r.reads.Add(1); r.down.Load() {
			http.Error(w, `{"__type": "AccessDeniedException"}`, http.StatusBadRequest)
			return
		}
		cloudtest.Proxy(moto).ServeHTTP(w, request)
	})
	r.firstVersion = created.VersionId
	r.ring = &keyring{client: secretsmanager.NewFromConfig(cloudtest.Config(endpoint)), secret: *created.ARN, now: func() time.Time { return r.now }}
	return r
}

func (r *ringTest) pass(d time.Duration) { r.now = r.now.Add(d) }

func (r *ringTest) put(key string) {
	_, err := r.operator.PutSecretValue(r.Context(), &secretsmanager.PutSecretValueInput{SecretId: &r.ring.secret, SecretString: &key})
	r.must(err)
}

func (r *ringTest) retire() {
	_, err := r.operator.UpdateSecretVersionStage(r.Context(), &secretsmanager.UpdateSecretVersionStageInput{
		SecretId: &r.ring.secret, VersionStage: new("AWSPREVIOUS"), RemoveFromVersionId: r.firstVersion,
	})
	r.must(err)
}

// want with no keys expects an error.
func (r *ringTest) want(refresh bool, keys ...string) {
	r.Helper()
	got, err := r.ring.keys(r.Context(), refresh)
	if !slices.Equal(got, keys) || (err != nil) != (keys == nil) {
		r.Errorf("keys(refresh %t) = %q, %v; want %q", refresh, got, err, keys)
	}
}

func (r *ringTest) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
