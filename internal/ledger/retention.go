package ledger

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// MostUnsentHours is the longest that unsent files can be kept.
const MostUnsentHours = 8760

// Retention is the settings that decide when files are deleted. They are kept with the files,
// in one record outside every user's partition, so that a start or a deployment that omits a
// setting deletes nothing by mistake. A nil field is a setting that was not stated.
type Retention struct {
	RetainDays  *int `json:"retain_days,omitempty"`
	UnsentHours *int `json:"unsent_hours,omitempty"`
}

// Or takes from other what r does not state.
func (r Retention) Or(other Retention) Retention {
	return Retention{cmp.Or(r.RetainDays, other.RetainDays), cmp.Or(r.UnsentHours, other.UnsentHours)}
}

// Check names the settings that r does not state.
func (r Retention) Check() error {
	var unknown []string
	if r.RetainDays == nil {
		unknown = append(unknown, "retain_days")
	}
	if r.UnsentHours == nil {
		unknown = append(unknown, "unsent_hours")
	}
	if unknown == nil {
		return nil
	}
	return fmt.Errorf("it is not known how long the stored files were to be kept, so they stay; state %s once", strings.Join(unknown, " and "))
}

// Retention returns the part of the rules that is kept with the files.
func (r Rules) Retention() Retention {
	return Retention{&r.RetainDays, new(int(r.UnsentLife.Hours()))}
}

// With returns the rules under a retention. A setting that the retention does not state gets
// the value that keeps files longest.
func (r Rules) With(retention Retention) Rules {
	retention = retention.Or(Retention{new(0), new(MostUnsentHours)})
	r.RetainDays, r.UnsentLife = *retention.RetainDays, time.Duration(*retention.UnsentHours)*time.Hour
	return r
}
