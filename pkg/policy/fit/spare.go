package fit

import "slices"

// fillSpareRoom sends what fits of the turn's files that are too large to send whole.
// They share the free room, and displace only other files that are sent in part.
func (c *Chooser) fillSpareRoom() {
	var waiting []*Entry
	for _, e := range c.newest {
		if e.firstTurn == c.turn && e.options[0].Partial && e.at == e.best {
			waiting = append(waiting, e)
		}
	}
	if len(waiting) == 0 {
		return
	}
	held := c.spareRoomHeld()
	c.used.Subtract(&held)
	for i, e := range waiting {
		c.raise(e, c.fairForm(e, len(waiting)-i), &c.used)
	}
	c.used.Add(&held)
	if r, exceeded := c.ExceededBy(&c.used); exceeded {
		for _, e := range c.partial {
			e.stepDown(e.settled(), r, &c.used)
		}
		c.partial = c.partial[:0]
	}
	// Some files may have needed less than their share, which leaves more for the others.
	for _, e := range waiting {
		c.raise(e, 0, &c.used)
	}
	c.partial = append(c.partial, waiting...)
}

// reclaimSpareRoom steps the partial entries down if that alone makes room for the
// turn, so that no other file pays for the room that they took.
func (c *Chooser) reclaimSpareRoom() {
	if c.Holds(&c.used) {
		return
	}
	held, without := c.spareRoomHeld(), c.used
	without.Subtract(&held)
	for stepped := c.Holds(&without); stepped; {
		r, exceeded := c.ExceededBy(&c.used)
		if !exceeded {
			return
		}
		stepped = false
		for _, e := range c.partial {
			if i, ok := e.below(r, c.turn); ok && e.options[e.at].Partial {
				e.stepDown(i, r, &c.used)
				stepped = true
			}
		}
	}
}

// spareRoomHeld is the spare room that the partial entries hold. It drops from the list
// any entry that no longer holds spare room.
func (c *Chooser) spareRoomHeld() (held Cost) {
	c.partial = slices.DeleteFunc(c.partial, func(e *Entry) bool { return !e.options[e.at].Partial })
	for _, e := range c.partial {
		held.Add(e.cost(e.at))
		held.Subtract(e.cost(e.settled()))
	}
	return held
}

// fairForm is the best form that leaves as much room for each other file that shares it.
func (c *Chooser) fairForm(e *Entry, sharers int) int {
	for i := range e.at {
		total := c.used
		for r := range resources {
			total[r] += int64(sharers) * (e.amount(i, r) - e.amount(e.at, r))
		}
		if c.Holds(&total) {
			return i
		}
	}
	return max(e.at-1, 0)
}

// settled is the form in which a partial entry holds no spare room.
func (e *Entry) settled() int {
	i := e.at
	for e.options[i].Partial {
		i++
	}
	return i
}
