package policy

// entry is content that is sent once, where it is first mentioned. Later
// mentions of the same content are its echoes.
type entry struct {
	*mention
	forms []form
	// at is the form that the entry is in, first the one that it started in, and
	// best the highest that is open to it in the turn that is being added.
	at, first, best int
	// forcedBy is the limit that last stepped the entry down.
	forcedBy resource
	forced   bool

	// born and seen are the turns of the first and the latest mention.
	born, seen int
	// namesake says which of the entries with this name it is, from 1.
	namesake int
	// echoes is what the later mentions cost, and stubs what they cost as stubs.
	echoes, stubs load
}

func (e *entry) note() int { return len(e.forms) - 2 }
func (e *entry) stub() int { return len(e.forms) - 1 }

// amount is what the entry and its echoes take of a resource in form i.
func (e *entry) amount(i int, r resource) int64 {
	if i == e.stub() {
		return e.forms[i].cost[r] + e.stubs[r]
	}
	return e.forms[i].cost[r] + e.echoes[r]
}

func (e *entry) cost(i int) *load {
	var cost load
	for r := range resources {
		cost[r] = e.amount(i, r)
	}
	return &cost
}

// open reports whether the entry may change to form i during a turn.
func (e *entry) open(i, turn int) bool {
	return !e.forms[i].fresh || e.born == turn || i == e.best
}

// below finds the next form that takes less of a resource.
func (e *entry) below(r resource, turn int) (int, bool) {
	for i := e.at + 1; i < len(e.forms); i++ {
		if e.open(i, turn) && e.amount(i, r) < e.amount(e.at, r) && (e.born == turn || !e.takesAnew(i)) {
			return i, true
		}
	}
	return 0, false
}

// takesAnew reports whether form i takes a resource that the entry holds none
// of. An older entry that made room that way would only push out others.
func (e *entry) takesAnew(i int) bool {
	for r := range resources {
		if e.forms[i].cost[r] > 0 && e.forms[e.at].cost[r] == 0 {
			return true
		}
	}
	return false
}

// moveTo changes the entry's form, and a total that counts it.
func (e *entry) moveTo(i int, total *load) {
	total.subtract(e.cost(e.at))
	total.add(e.cost(i))
	e.at = i
}

func (e *entry) stepDown(i int, r resource, total *load) {
	e.moveTo(i, total)
	e.forcedBy, e.forced = r, true
}
