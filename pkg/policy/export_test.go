package policy

// HadRoom reports whether the last turn of a plan, as it was planned, would have
// fitted after the turns before it as they were planned without it.
func HadRoom(before, after *Plan) bool {
	var total load
	for i, s := range after.slots {
		if i < len(before.slots) {
			s = before.slots[i]
		}
		switch e := s.entry; {
		case s.echo == nil:
			total.add(&e.forms[e.at].cost)
		case e.at == e.stub() && i < len(before.slots):
			total.add(&s.echo.stub.cost)
		default:
			total.add(&s.echo.cost)
		}
	}
	return after.scope.holds(&total)
}
