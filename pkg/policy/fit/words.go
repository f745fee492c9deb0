package fit

import "slices"

// recentTurns is the number of latest turns with attachments in which text matters more
// than appearance: no file of those turns is cut if another could make room by going as
// its whole text.
const recentTurns = 3

// plainest is the last option that the entry may take without losing any text, or its
// current option if there is none.
func (e *Entry) plainest(turn int) int {
	for i := e.note() - 1; i > e.at; i-- {
		if e.options[i].AllWords && e.mayStepTo(i, turn) {
			return i
		}
	}
	return e.at
}

// noteTurn keeps the list of recent entries, oldest first, without the turn's own.
func (c *Chooser) noteTurn(attaches bool) {
	if attaches {
		c.attachingTurns = append(c.attachingTurns[max(len(c.attachingTurns)-recentTurns+1, 0):], c.turn)
	}
	c.recent = slices.DeleteFunc(c.recent, func(e *Entry) bool {
		return e.lastTurn == c.turn || len(c.attachingTurns) == 0 || e.lastTurn < c.attachingTurns[0] || !e.options[e.at].AllWords
	})
}

// keepWords finds the recent entries that can keep their whole text, the latest first.
// To make room for that text, it steps them and the turn's own entries down to plainer
// forms. It returns the plainest option of each older entry that keeps its text.
func (c *Chooser) keepWords() map[*Entry]int {
	r, exceeded := c.ExceededBy(&c.used)
	if !exceeded {
		return nil
	}
	// total is the request with every other entry gone.
	total, kept, staying := c.floor, map[*Entry]int{}, slices.Clone(c.newest)
	slices.Reverse(staying)
	swap := func(e *Entry, from, to int) bool {
		next := total
		next.Subtract(e.cost(from))
		if next.Add(e.cost(to)); !c.Holds(&next) {
			return false
		}
		total = next
		return true
	}
	for _, e := range c.newest {
		total.Subtract(e.cost(e.placeholder()))
		total.Add(e.cost(e.plainest(c.turn)))
	}
	for _, e := range slices.Backward(c.recent) {
		if i := e.plainest(c.turn); swap(e, e.placeholder(), i) {
			kept[e], staying = i, append(staying, e)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	for _, e := range staying {
		plainest, i := e.plainest(c.turn), e.at
		for i < plainest && (i > e.at && !e.mayStepTo(i, c.turn) || !e.options[i].AllWords || !swap(e, plainest, i)) {
			i++
		}
		if i > e.at {
			e.stepDown(i, r, &c.used)
		}
	}
	return kept
}
