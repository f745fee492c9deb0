// Package fit chooses a form for each file of a history, so that together they
// stay within a request's limits. It sees only costs.
package fit

import "slices"

// Chooser chooses every entry's option, one turn at a time. Its choices depend only on
// the turns so far, so the same turns give the same choices in a longer history.
type Chooser struct {
	*Room
	turn int
	// used is what the entries take, and floor what they would take as placeholders.
	// Until EndTurn, neither counts the turn's own entries.
	used, floor Cost
	// newest holds the entries that the turn refers to.
	newest []*Entry
	// recent holds the older entries since the first of attachingTurns.
	recent         []*Entry
	attachingTurns []int
	// queues lists, for each resource, the entries that could free some of it.
	queues [resources]queue
	// partial are the entries that took spare room.
	partial []*Entry
	// lean is set once large image files have forced a change that lost the prompt cache.
	// Later images then start in their smaller form, so that the cache is not lost again
	// every few turns.
	lean bool
}

// Add adds content to the turn. Its options come best first, and the last two
// are a note and the placeholder that is left when even notes do not fit.
func (c *Chooser) Add(options []Option) *Entry {
	e := &Entry{options: options}
	for e.options[e.at].Partial {
		e.at++
	}
	if c.lean && e.options[e.at].Heavy && e.at+1 < e.note() {
		e.at, e.forcedBy, e.forced = e.at+1, RequestBytes, true
	}
	e.first, e.best, e.firstTurn, e.lastTurn = e.at, e.at, c.turn, c.turn
	c.newest = append(c.newest, e)
	return e
}

// Repeat adds a later reference to an entry. The entry then counts as part of the newest
// turn.
func (c *Chooser) Repeat(e *Entry, cost, placeholder *Cost) {
	if e.lastTurn != c.turn {
		c.used.Subtract(e.cost(e.at))
		c.floor.Subtract(e.cost(e.placeholder()))
		e.best, e.lastTurn = e.at, c.turn
		c.newest = append(c.newest, e)
	}
	e.repeats.Add(cost)
	e.placeholders.Add(placeholder)
}

// EndTurn settles the turn. The turn's own entries come first: their text is cut only if
// they would not fit even with every older entry gone. Then the older entries make room.
// attaches says that the turn brought a file, and not only reads.
func (c *Chooser) EndTurn(attaches bool) {
	c.noteTurn(attaches)
	c.fitNewest()
	for _, e := range c.newest {
		c.used.Add(e.cost(e.at))
		c.floor.Add(e.cost(e.placeholder()))
	}
	c.reclaimSpareRoom()
	c.makeRoom(c.keepWords())
	c.fillSpareRoom()
	for _, e := range c.newest {
		for r := range resources {
			if e.amount(e.at, r) > 0 {
				c.queues[r].add(e)
			}
		}
	}
	c.recent, c.newest = append(c.recent, c.newest...), c.newest[:0]
	c.turn++
}

func (c *Chooser) fitNewest() {
	total := c.floor
	for _, e := range c.newest {
		total.Add(e.cost(e.at))
	}
	first, exceeded := c.ExceededBy(&total)
	if !exceeded {
		return
	}
	plainest := make([]int, len(c.newest))
	for i, e := range c.newest {
		plainest[i] = e.plainest(c.turn)
		e.stepDown(plainest[i], first, &total)
	}
	for {
		r, exceeded := c.ExceededBy(&total)
		if !exceeded || !c.trimNewest(r, &total, false) && !c.trimNewest(r, &total, true) {
			break
		}
	}
	// Stepping down can free more than was needed. The surplus first turns placeholders
	// into notes, then restores whole texts, and only then restores better forms.
	for _, e := range slices.Backward(c.newest) {
		c.raise(e, max(e.best, e.note()), &total)
	}
	for i, e := range slices.Backward(c.newest) {
		c.raise(e, plainest[i], &total)
	}
	for _, e := range slices.Backward(c.newest) {
		c.raise(e, e.best, &total)
	}
}

// trimNewest steps the turn's entries down once each, until a resource is
// within its limit. It reports whether any could step.
func (c *Chooser) trimNewest(r Resource, total *Cost, toNotes bool) (stepped bool) {
	for _, e := range c.newest {
		if total[r] <= c.limit(r, total) {
			break
		}
		if i, ok := e.below(r, c.turn); ok && (toNotes || i < e.note()) {
			e.stepDown(i, r, total)
			stepped = true
		}
	}
	return stepped
}

// raise moves an entry up as far as total allows, but no higher than form best.
func (c *Chooser) raise(e *Entry, best int, total *Cost) {
	for i, from := best, e.at; i < from; i++ {
		if !e.open(i, c.turn) {
			continue
		}
		if e.moveTo(i, total); c.Holds(total) {
			return
		}
		e.moveTo(from, total)
	}
}

// makeRoom steps older entries down until every limit holds. Any change loses the prompt
// cache, so it frees half of the room that the newest turn leaves, not just enough. The
// entries in kept step down no further than their plainest options.
func (c *Chooser) makeRoom(kept map[*Entry]int) {
	var own Cost
	for _, e := range c.newest {
		own.Add(e.cost(e.at))
	}
	// The room of the kept entries is set aside before halving. Otherwise every note would
	// be dropped for a goal that cannot be reached.
	for e, plainest := range kept {
		cost := e.cost(plainest)
		clear(cost[:RequestBytes])
		own.Add(cost)
	}
	for {
		r, exceeded := c.ExceededBy(&c.used)
		if !exceeded {
			return
		}
		limit := c.limit(r, &c.used)
		goal := min(own[r]+(limit-own[r])/2, limit)
		stepped := c.queues[r].release(c, r, limit, goal, kept)
		// The number of older images can put the turn's own images over the size limit.
		if r == LargeImages && c.trimNewest(r, &c.used, true) {
			stepped = true
		}
		if !stepped && kept == nil {
			return
		}
		// The number of images can also put a kept image over the size limit, which it must
		// obey.
		if !stepped {
			kept = nil
		}
	}
}
