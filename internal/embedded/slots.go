package embedded

import (
	"cmp"
	"sync"

	"github.com/attache/attache/internal/ledger"
)

// spareSlots is how many more jobs may run than there are cores.
const spareSlots = 2

// slots decides which job runs next. Users take turns, and work on large files has one
// slot for each core. One more slot lets small jobs pass the large ones. The last slot
// is for a user with nothing running, since even a small file can be slow.
type slots struct {
	cores int

	mu           sync.Mutex
	users        map[ledger.UserID]*userJobs
	taken, large int
	// clock orders the moments at which jobs are queued and started.
	clock int
}

// userJobs is kept while a user has jobs that run or wait.
type userJobs struct {
	running int
	// since is when the user came, or last started a job.
	since int
	// A waiting job starts when its channel is closed.
	small, large []chan struct{}
}

func newSlots(cores int) *slots { return &slots{cores: cores, users: map[ledger.UserID]*userJobs{}} }

// ask queues a job. It may start once granted is closed, and must then call
// release.
func (s *slots) ask(user ledger.UserID, large bool) (granted <-chan struct{}, release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock++
	u := cmp.Or(s.users[user], &userJobs{since: s.clock})
	s.users[user] = u
	start := make(chan struct{})
	if large {
		u.large = append(u.large, start)
	} else {
		u.small = append(u.small, start)
	}
	s.grant()
	return start, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.taken--
		if large {
			s.large--
		}
		if u.running--; u.running+len(u.small)+len(u.large) == 0 {
			delete(s.users, user)
		}
		s.grant()
	}
}

func (s *slots) grant() {
	for u := s.next(); u != nil; u = s.next() {
		queue := &u.small
		if s.fitsLarge(u) {
			queue = &u.large
			s.large++
		}
		close((*queue)[0])
		*queue = (*queue)[1:]
		s.taken++
		s.clock++
		u.running, u.since = u.running+1, s.clock
	}
}

func (s *slots) fitsLarge(u *userJobs) bool { return len(u.large) > 0 && s.large < s.cores }

// next is the user whose turn it is: of those with a job that fits, the one
// with the fewest running, and then the one who has waited longest.
func (s *slots) next() (first *userJobs) {
	for _, u := range s.users {
		fits := s.taken+min(u.running, 1) < s.cores+spareSlots && (len(u.small) > 0 || s.fitsLarge(u))
		if fits && (first == nil || cmp.Or(u.running-first.running, u.since-first.since) < 0) {
			first = u
		}
	}
	return first
}
