package directory

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

var errDisplaced = errors.New("a later upload to this URL took over")

// upload is the body of a request, which ends if it falls silent, trickles on
// after its file has been given up, or is displaced.
type upload struct {
	w       http.ResponseWriter
	r       *http.Request
	silence time.Duration
	giveUp  time.Time
	// ended is closed once the upload holds no disk.
	ended chan struct{}

	mu sync.Mutex
	// err is why no more is read: io.EOF, if all went well.
	err error
}

func (s *Store) watchBody(w http.ResponseWriter, r *http.Request) *upload {
	u := &upload{
		w: w, r: r, silence: s.options.Silence, ended: make(chan struct{}),
		giveUp: time.Now().Add(ledger.UploadTime(r.ContentLength)),
	}
	if r.ContentLength == 0 {
		u.err = io.EOF
	}
	_ = u.extend() // for net/http, which reads a body that the handler leaves
	return u
}

// put lets the latest request for a key take over from an earlier one. So a URL takes
// disk space only once, and a retry need not wait for a dead link to time out.
func (s *Store) put(u *upload, key string, create func(store.Body) error) {
	if earlier, ok := s.uploads.Swap(key, u); ok {
		earlier.(*upload).displace()
	}
	err := create(store.Body{Size: u.r.ContentLength, Open: func() io.ReadCloser { return io.NopCloser(u) }})
	s.uploads.CompareAndDelete(key, u)
	close(u.ended)

	switch broken := u.extend(); {
	case err == nil:
	case errors.Is(err, store.ErrObjectExists):
		u.refuse(http.StatusPreconditionFailed, "the bytes have already arrived")
	case errors.Is(err, store.ErrNoUpload):
		u.refuse(http.StatusNotFound, "the upload has ended")
	case broken != nil && broken != io.EOF: //nolint:errorlint // a Reader's own EOF is never wrapped
		u.refuse(http.StatusRequestTimeout, "the upload broke off, or a later one took over")
	default:
		s.options.Log.ErrorContext(u.r.Context(), "upload failed", "error", err)
		u.refuse(http.StatusServiceUnavailable, "the object cannot be stored now")
	}
}

func (u *upload) Read(p []byte) (int, error) {
	if err := u.extend(); err != nil {
		return 0, err
	}
	n, err := u.r.Body.Read(p)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.err == nil {
		u.err = err
	}
	return n, err
}

// extend moves the deadline on by Options.Silence, unless the body has ended.
func (u *upload) extend() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.err == nil {
		u.err = http.NewResponseController(u.w).SetReadDeadline(time.Now().Add(min(u.silence, time.Until(u.giveUp))))
	}
	if errors.Is(u.err, errDisplaced) {
		u.w.Header().Set("Connection", "close") // its deadline has spoilt it for other requests
	}
	return u.err
}

// displace interrupts the upload, unless it has all its bytes, and waits for it.
func (u *upload) displace() {
	u.mu.Lock()
	if u.err == nil {
		u.err = errDisplaced
		_ = http.NewResponseController(u.w).SetReadDeadline(time.Now()) // a closed connection has ended it too
	}
	u.mu.Unlock()
	<-u.ended
}

// refuse first reads what the client is sending. Otherwise the client would see a
// broken connection in place of the status.
func (u *upload) refuse(status int, reason string) {
	if u.r.Header.Get("Expect") == "" {
		_, _ = io.Copy(io.Discard, u) // a broken body has no one left to answer
	}
	http.Error(u.w, reason, status)
}
