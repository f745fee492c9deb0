// Package ledger holds Attaché's records and every transition between them.
// It is pure: a transition is a method on a Tx, which sees one user's records
// at one instant and collects the writes that must be committed together.
//
// A user's partition holds these records:
//
//	user                               the epoch, what is stored and unsent, and the day's effort
//	file#<id>                          one attachment
//	library#<epoch>#<id>               a file that the library holds
//	request#<hash>                     the file that a repeatable create made
//	content#<epoch>#<sha256>#<recipe>  bytes that are prepared, or being prepared
//	bundle#<id>                        the objects stored under one id, and their unfinished tasks
//	conversation#<hash>                counts and other owners, or a tombstone
//	link#<epoch>#<hash>#<id>           a file that a conversation holds or scopes
//	message#<epoch>#<hash>#<hash>      the files of one message
//	erasure#<epoch>                    an erased user whose records remain
//
// Every record carries the epoch in which it was written, and counts only while
// the user record has that epoch. So erasing a user is one commit.
package ledger

import "time"

// Rules are the settings that transitions depend on.
type Rules struct {
	// RetainDays counts from a file's last use; 0 keeps it for ever.
	RetainDays  int
	UnsentLife  time.Duration
	UnsentFiles int
	UnsentBytes int64
	// StoredBytes is the most that one user's files may take; 0 is no limit.
	StoredBytes        int64
	MaxPerMessage      int
	MaxPerConversation int
	// PartSize is the size of a resumable file's parts.
	PartSize int64
	// Daily is the most that the engines do for one user in a UTC day.
	Daily Effort
}

const (
	// URLLife is how long a URL that the service issues works.
	URLLife = 15 * time.Minute
	// LongestRun is when a run of process is killed.
	LongestRun = 15 * time.Minute
	// Grace passes between a deletion and the purge of its objects. It is
	// longer than URLLife plus LongestRun, so that what an upload or a run
	// still writes is swept too.
	Grace = time.Hour
	// Patience is the longest that expand keeps answering not_ready because work is in progress.
	Patience = 15 * time.Minute
	// TombstoneLife is how long a deleted conversation takes no files.
	TombstoneLife = 30 * day

	// MaxHolders keeps a file's record within DynamoDB's item size, and maxPeers
	// a conversation's.
	MaxHolders = 5000
	maxPeers   = 5000

	day = 24 * time.Hour
)
