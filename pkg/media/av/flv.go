package av

import (
	"bytes"
	"math"
)

const (
	flvAudio, flvVideo, flvScript = 8, 9, 18

	flvTagHeaderSize = 11
)

func readFLV(f *file) (c contents, err error) {
	head := f.head()
	tag := head.from(head.be(5, 4) + 4)
	var metadata fields
	switch tag.byte(0) & 31 {
	case flvScript:
		metadata = tag[:min(flvTagHeaderSize+tag.be(1, 3), int64(len(tag)))]
	case flvAudio, flvVideo:
	default:
		return c, damaged("no sound or pictures were found in it")
	}
	if amfNumber(metadata, "filesize") > float64(f.size) {
		return c, cutShort()
	}
	c.width, c.height = int(uint16(amfNumber(metadata, "width"))), int(uint16(amfNumber(metadata, "height")))
	if c.seconds = amfNumber(metadata, "duration"); c.seconds > 0 {
		return c, nil
	}
	// Each tag is followed by its size, which leads to the last one's time.
	size := f.at(f.size-4, 4).be(0, 4)
	if last := f.at(f.size-4-size, flvTagHeaderSize); last.be(1, 3)+flvTagHeaderSize == size {
		c.seconds = ratio(last.byte(7)<<24|last.be(4, 3), 1000)
	}
	return c, nil
}

// amfNumber finds a number by its key, which comes after the key's length and
// before a zero for the type.
func amfNumber(metadata fields, key string) float64 {
	_, value, _ := bytes.Cut(metadata, append(append([]byte{0, byte(len(key))}, key...), 0))
	return math.Float64frombits(uint64(fields(value).be(0, 8)))
}
