package store

import "fmt"

// CheckWrites returns an error for a commit that DynamoDB would refuse, so that
// no other Table accepts it.
func CheckWrites(writes []Write) error {
	if len(writes) > MaxWrites {
		return fmt.Errorf("a commit has %d writes, and the limit is %d", len(writes), MaxWrites)
	}
	total, seen := 0, make(map[Key]bool, len(writes))
	for _, w := range writes {
		total += len(w.Data)
		switch {
		case seen[w.Key]:
			return fmt.Errorf("a commit names %s twice", w.Key.Sort)
		case len(w.Data) > MaxItemBytes:
			return fmt.Errorf("record %s has %d bytes, and the limit is %d", w.Key.Sort, len(w.Data), MaxItemBytes)
		case total > MaxCommitBytes:
			return fmt.Errorf("a commit has more than %d bytes", MaxCommitBytes)
		}
		seen[w.Key] = true
	}
	return nil
}
