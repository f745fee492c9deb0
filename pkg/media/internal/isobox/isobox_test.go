package isobox

import "testing"

func TestParse(t *testing.T) {
	for data, want := range map[string]Header{
		"\x00\x00\x01\x00moov":                                 {"moov", 8, 256},
		"\x00\x00\x00\x00mdat":                                 {"mdat", 8, 99},
		"\x00\x00\x00\x01mdat\x00\x00\x00\x01\x00\x00\x00\x00": {"mdat", 16, 1 << 32},
		"\x00\x00\x00\x01mdat\xff\xff\xff\xff\xff\xff\xff\xff": {"mdat", 16, 1 << 62},
		"\x00\x00\x00\x01mdat\x00":                             {},
		"\x00\x00\x00\x07free":                                 {},
		"\x00\x00\x00\x08fre":                                  {},
	} {
		if got, ok := Parse([]byte(data), 99); ok != (want != Header{}) || ok && got != want {
			t.Errorf("%q: got %v, %v", data, got, ok)
		}
	}
}
