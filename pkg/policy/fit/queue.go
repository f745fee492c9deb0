package fit

// queue lists the entries that hold some of a resource, oldest first. Each
// visit steps an entry down or takes it off a queue, which keeps the whole choice
// linear in the number of references.
type queue struct {
	main []queued
	// slight entries would free so little that they go only when nothing else is left.
	slight []queued
	// spared entries keep their whole text during one call of release.
	spared []queued
}

// queued is an entry's place in a queue. A later reference gives the entry a new place.
type queued struct {
	*Entry
	since int
}

func (q *queue) add(e *Entry) { q.main = append(q.main, queued{e, e.lastTurn}) }

// release steps entries down until the resource's use falls to goal, and
// reports whether any stepped.
func (q *queue) release(c *Chooser, r Resource, limit, goal int64, kept map[*Entry]int) bool {
	before := c.used[r]
	slight := limit/1000 + 1
	if r == Tokens {
		// This is above the cost of a preview or a short text, and below that of an ordinary
		// image.
		slight = min(limit/100+1, 1000)
	}
	for c.used[r] > goal && len(q.main) > 0 {
		q.main = q.sweep(c, q.main, r, goal, slight, kept)
	}
	for c.used[r] > goal && len(q.slight) > 0 {
		q.slight = q.sweep(c, q.slight, r, goal, 0, kept)
	}
	q.main, q.spared = append(q.spared, q.main...), nil
	return c.used[r] < before
}

// sweep moves each entry of a queue one step down until goal is reached, and
// returns those that may have more to give.
func (q *queue) sweep(c *Chooser, list []queued, r Resource, goal, slight int64, keep map[*Entry]int) []queued {
	kept, next := 0, 0
	for ; next < len(list) && c.used[r] > goal; next++ {
		e := list[next]
		if e.since != e.lastTurn {
			continue
		}
		i, ok := e.below(r, c.turn)
		switch plainest, stays := keep[e.Entry]; {
		case !ok:
		case stays && i > plainest:
			q.spared = append(q.spared, e)
		case slight > 0 && e.freesLittle(r, slight):
			q.slight = append(q.slight, e)
		default:
			c.lean = c.lean || r == RequestBytes && e.options[e.at].Heavy
			e.stepDown(i, r, &c.used)
			list[kept] = e
			kept++
		}
	}
	copy(list[next-kept:], list[:kept])
	return list[next-kept:]
}

// freesLittle reports whether an entry is only a note, or could free fewer than slight
// bytes or tokens.
func (e *Entry) freesLittle(r Resource, slight int64) bool {
	return e.at == e.note() || r >= DocumentBytes && e.amount(e.at, r)-e.amount(e.placeholder(), r) < slight
}
