package ledger

import "time"

// Effort is an amount of the engines' work, for which each user has a daily limit.
type Effort struct {
	Pages   int `json:"pages,omitempty"`
	Seconds int `json:"seconds,omitempty"`
}

// worked is a user's effort on one UTC day. It outlives the user's files, so that deleting
// files does not reset the limit.
type worked struct {
	Effort
	Day time.Time `json:"day"`
}

// Spend counts some effort for a task. If that would pass the day's limit, it
// puts the task off until the next day instead, and reports false.
func (tx *Tx) Spend(task Task, e Effort) bool {
	b := tx.liveBundle(task.Bundle)
	if b == nil {
		return false
	}
	total, most := tx.workedToday(), tx.rules.Daily
	total.Pages, total.Seconds = total.Pages+e.Pages, total.Seconds+e.Seconds
	if e.Pages > 0 && total.Pages > most.Pages || e.Seconds > 0 && total.Seconds > most.Seconds {
		tx.recordTry(b, task, tries{Failed: true, PutOff: true})
		return false
	}
	tx.account().Worked = &total
	return true
}

// Refund takes back effort that was counted for work that was not done.
func (tx *Tx) Refund(e Effort) {
	if total := tx.workedToday(); total.Effort != (Effort{}) {
		total.Pages, total.Seconds = max(total.Pages-e.Pages, 0), max(total.Seconds-e.Seconds, 0)
		tx.account().Worked = &total
	}
}

func (tx *Tx) workedToday() worked {
	today := tx.now.Truncate(day)
	if u := load[user](tx, userKey); u != nil && u.Worked != nil && u.Worked.Day.Equal(today) {
		return *u.Worked
	}
	return worked{Day: today}
}
