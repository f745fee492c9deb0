package av

import "math/bits"

// flacInfo is the STREAMINFO block.
type flacInfo struct{ blockSamples, rate, samples int64 }

func readFLACInfo(b fields) flacInfo {
	return flacInfo{blockSamples: b.be(2, 2), rate: b.be(10, 3) >> 4, samples: b.be(13, 5) & (1<<36 - 1)}
}

func readFLAC(f *file) (contents, error) {
	const blockHeaderSize, infoSize, lastBlock = 4, 34, 0x80
	at := f.skipID3() + int64(len("fLaC"))
	info := readFLACInfo(f.at(at+blockHeaderSize, infoSize))
	for last := false; !last; {
		h := f.at(at, blockHeaderSize)
		if len(h) < blockHeaderSize {
			return contents{}, cutShort()
		}
		at, last = at+blockHeaderSize+h.be(1, 3), h[0]&lastBlock != 0
	}
	first := f.at(at, 4)
	if info.rate == 0 || first.be(0, 2)>>1 != 0x7ffc {
		return contents{}, damaged("no sound was found in it")
	}
	// The last frame shows whether the stated length is all there.
	var reached int64
	for tail := f.tail(); len(tail) > 0; tail = tail[1:] {
		if tail[0] == 0xff && tail.byte(1) == first.byte(1) && tail.byte(2)&15 == first.byte(2)&15 {
			reached = max(reached, info.frameEnd(tail))
		}
	}
	if reached > 0 && reached < info.samples {
		return contents{}, cutShort()
	}
	return contents{seconds: ratio(info.samples, info.rate)}, nil
}

// frameEnd returns the latest sample at which a frame can end, or zero if its
// header's checksum is wrong.
func (info flacInfo) frameEnd(h fields) int64 {
	// The frame's number is coded like UTF-8, but can be longer.
	ones := int64(bits.LeadingZeros8(^byte(h.byte(4))))
	number, size := h.byte(4)&(0x7f>>ones), int64(5)
	for ; size < 4+ones; size++ {
		number = number<<6 | h.byte(size)&0x3f
	}
	// An uncommon block size or sample rate follows it.
	size += [16]int64{6: 1, 7: 2}[h.byte(2)>>4] + [16]int64{12: 1, 13: 2, 14: 2}[h.byte(2)&15]
	var sum byte
	for i := range size + 1 {
		sum ^= byte(h.byte(i))
		for range 8 {
			sum = sum<<1 ^ sum>>7*7
		}
	}
	switch countsSamples := h.byte(1)&1 != 0; {
	case sum != 0:
		return 0
	case countsSamples:
		return number + info.blockSamples
	}
	return (number + 1) * info.blockSamples
}
