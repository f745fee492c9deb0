package policy

// holders queues the entries that hold some of a resource, oldest first. Each
// visit steps an entry down or takes it off a queue, which keeps the whole fold
// linear in the number of references.
type holders struct {
	main []holder
	// trifles would free so little that they go only when nothing else is left.
	trifles []holder
}

// holder is an entry's place in a queue. A later mention gives it a new one.
type holder struct {
	*entry
	since int
}

func (h *holders) add(e *entry) { h.main = append(h.main, holder{e, e.seen}) }

// release steps entries down until the resource's use falls to goal, and
// reports whether any stepped.
func (h *holders) release(f *fold, r resource, limit, goal int64) bool {
	before := f.used[r]
	trifle := limit/1000 + 1
	if r == tokens {
		// Enough to spare a preview or a short text, but no ordinary image.
		trifle = min(limit/100+1, 1000)
	}
	for f.used[r] > goal && len(h.main) > 0 {
		h.main = h.sweep(f, h.main, r, goal, trifle)
	}
	for f.used[r] > goal && len(h.trifles) > 0 {
		h.trifles = h.sweep(f, h.trifles, r, goal, 0)
	}
	return f.used[r] < before
}

// sweep moves each entry of a queue one step down until goal is reached, and
// returns those that may have more to give.
func (h *holders) sweep(f *fold, queue []holder, r resource, goal, trifle int64) []holder {
	kept, next := 0, 0
	for ; next < len(queue) && f.used[r] > goal; next++ {
		e := queue[next]
		if e.since != e.seen {
			continue
		}
		i, ok := e.below(r, f.turn)
		switch {
		case !ok:
		case trifle > 0 && e.trifling(r, trifle):
			h.trifles = append(h.trifles, e)
		default:
			f.lean = f.lean || r == requestBytes && e.forms[e.at].bulky
			e.stepDown(i, r, &f.used)
			queue[kept] = e
			kept++
		}
	}
	copy(queue[next-kept:], queue[:kept])
	return queue[next-kept:]
}

// trifling reports whether an entry is only a note, or could free less than so
// many bytes or tokens.
func (e *entry) trifling(r resource, trifle int64) bool {
	return e.at == e.note() || r >= documentBytes && e.amount(e.at, r)-e.amount(e.stub(), r) < trifle
}
