package heif

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
)

// No common encoder writes these depths, so the test edits a 12-bit stream's header.
func TestADepthThatFFmpegLacksIsRefusedByName(t *testing.T) {
	data, err := os.ReadFile("../decoder/testdata/12bit-444.hevc")
	if err != nil {
		t.Fatal(err)
	}
	units := bytes.Split(data, []byte{0, 0, 1})
	sps := units[slices.IndexFunc(units, func(unit []byte) bool { return unitType(unit) == unitSPS })]
	// The depths of brightness and colour, less 8, are Exp-Golomb numbers of five bits each.
	const depthsAt, depthsShift = 21, 16
	for depth, cause := range map[uint32]string{11: "samples of 11 bits", 12: "", 13: "samples of 13 bits", 14: "samples of 14 bits"} {
		code, word := depth-8+1, binary.BigEndian.Uint32(sps[depthsAt:])
		binary.BigEndian.PutUint32(sps[depthsAt:], word&^(0x3ff<<depthsShift)|(code<<5|code)<<depthsShift)
		config := slices.Concat(make([]byte, configArrays), []byte{1, unitSPS, 0, 1, 0, byte(len(sps))}, sps)
		if _, err := hevcStream(config, nil); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%d bits: got %v", depth, err)
		}
	}
}
