package fit

// Option is one form in which content can be sent.
type Option struct {
	Cost Cost
	// Partial marks a part of a file that is too large to send whole. It takes
	// room that is spare, and never pushes another file out.
	Partial bool
	// NewestOnly options may be chosen only for the newest turn. An older file that steps
	// down skips them, since each would cost a task and free little room.
	NewestOnly bool
	// AllWords says that nothing is cut, though the layout may be lost.
	AllWords bool
	// Heavy marks an image that the next option sends in fewer bytes.
	Heavy bool
}

// Entry is content that is sent once, where it is first referred to.
type Entry struct {
	options []Option
	// These are indexes of options. at is the current option, first is the option that the
	// entry started with, and best is the best that it may have during this turn.
	at, first, best int
	// forcedBy is the limit that last stepped the entry down.
	forcedBy Resource
	forced   bool

	firstTurn, lastTurn int
	// repeats is what the later references to the content cost, and placeholders
	// what they cost once the entry itself is only a placeholder.
	repeats, placeholders Cost
}

// Choice is the index of the entry's option.
func (e *Entry) Choice() int { return e.at }

// SteppedDown reports whether the entry has a lesser option than it started with.
func (e *Entry) SteppedDown() bool { return e.at > e.first }

// ForcedBy returns the limit that last stepped the entry down, if any did.
func (e *Entry) ForcedBy() (Resource, bool) { return e.forcedBy, e.forced }

func (e *Entry) note() int        { return len(e.options) - 2 }
func (e *Entry) placeholder() int { return len(e.options) - 1 }

// amount is what the entry and its repeats take of a resource in form i.
func (e *Entry) amount(i int, r Resource) int64 {
	if i == e.placeholder() {
		return e.options[i].Cost[r] + e.placeholders[r]
	}
	return e.options[i].Cost[r] + e.repeats[r]
}

func (e *Entry) cost(i int) *Cost {
	var cost Cost
	for r := range resources {
		cost[r] = e.amount(i, r)
	}
	return &cost
}

// open reports whether the entry may change to form i during a turn.
func (e *Entry) open(i, turn int) bool {
	return !e.options[i].NewestOnly || e.firstTurn == turn || i == e.best
}

// below finds the next form that takes less of a resource.
func (e *Entry) below(r Resource, turn int) (int, bool) {
	for i := e.at + 1; i < len(e.options); i++ {
		if e.amount(i, r) < e.amount(e.at, r) && e.mayStepTo(i, turn) {
			return i, true
		}
	}
	return 0, false
}

func (e *Entry) mayStepTo(i, turn int) bool {
	return e.open(i, turn) && (e.firstTurn == turn || !e.takesAnew(i))
}

// takesAnew reports whether form i needs a resource that the entry does not use now. If
// an older entry moved to such a form, it would only push out other entries.
func (e *Entry) takesAnew(i int) bool {
	for r := range resources {
		if e.options[i].Cost[r] > 0 && e.options[e.at].Cost[r] == 0 {
			return true
		}
	}
	return false
}

// moveTo changes the entry's form, and a total that counts it.
func (e *Entry) moveTo(i int, total *Cost) {
	total.Subtract(e.cost(e.at))
	total.Add(e.cost(i))
	e.at = i
}

func (e *Entry) stepDown(i int, r Resource, total *Cost) {
	e.moveTo(i, total)
	e.forcedBy, e.forced = r, true
}
