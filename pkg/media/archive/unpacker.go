package archive

import "slices"

// maxKeptBytes bounds the members that are kept unpacked for a later read.
const maxKeptBytes = 256 << 20

// unpacker reads members, most useful first, from an archive that can be unpacked
// only from its start. On the way to one member it keeps those that are likely to
// be asked for next, so it starts over only once for each maxKeptBytes.
type unpacker struct {
	// entries are in their order of use.
	entries []*entry
	room    int64
	// expected holds the entries that there is room to keep, with their content once
	// it has been unpacked. ahead holds, for each block, the expected entries that
	// have not been reached yet.
	expected map[*entry]*unpacked
	ahead    map[int][]*entry
}

type unpacked struct {
	data []byte
	err  error
}

func (u *unpacker) read(i int) ([]byte, error) {
	e := u.entries[i]
	if e.block == 0 || e.size > maxMemberBytes {
		return e.content()
	}
	if _, ok := u.expected[e]; !ok {
		u.expectFrom(i)
	}
	for u.expected[e] == nil {
		next := u.ahead[e.block][0]
		u.ahead[e.block] = u.ahead[e.block][1:]
		data, err := next.content()
		u.expected[next] = &unpacked{data, err}
	}
	return u.expected[e].data, u.expected[e].err
}

// expectFrom makes room for entry i, and for as many after it as fit.
func (u *unpacker) expectFrom(i int) {
	u.expected, u.ahead = map[*entry]*unpacked{}, map[int][]*entry{}
	room := u.room
	for n := range u.entries {
		if e := u.entries[(i+n)%len(u.entries)]; n == 0 || e.block != 0 && e.size <= room {
			room -= e.size
			u.expected[e], u.ahead[e.block] = nil, append(u.ahead[e.block], e)
		}
	}
	for _, entries := range u.ahead {
		slices.SortFunc(entries, func(a, b *entry) int { return a.position - b.position })
	}
}
