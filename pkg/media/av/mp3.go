package av

func readMP3(f *file) (contents, error) {
	start, err := frameReader(mpegFrame).firstFrame(f)
	if err != nil {
		// A free-format stream states neither its bit rate nor its frames' size.
		if h := f.at(f.skipID3(), 4); h.be(0, 3)&0xffe6f0 == 0xffe200 {
			return contents{}, nil
		}
		return contents{}, err
	}
	first := f.at(start, 64)
	_, frameSeconds := mpegFrame(first)
	frames, bytes := mp3Summary(first)
	// Encoders disagree on whether the count of bytes includes the tags.
	if bytes > f.size+f.size/20 {
		return contents{}, cutShort()
	}
	// Files that were joined end to end keep the summary of the first.
	if frames == 0 || bytes > 0 && bytes < (f.size-start)*3/4 {
		return contents{seconds: frameReader(mpegFrame).measure(f, start)}, nil
	}
	return contents{seconds: float64(frames) * frameSeconds}, nil
}

// mp3Summary reads the counts that an encoder may leave in the first frame.
func mp3Summary(frame fields) (frames, bytes int64) {
	if frame.is(36, "VBRI") {
		return frame.be(50, 4), frame.be(46, 4)
	}
	// The Xing header's offset depends on the version and the number of channels.
	for _, at := range []int64{13, 21, 36} {
		const hasFrames, hasBytes = 1, 2
		if flags := frame.be(at+4, 4); (frame.is(at, "Xing") || frame.is(at, "Info")) && flags&hasFrames != 0 {
			if flags&hasBytes != 0 {
				bytes = frame.be(at+12, 4)
			}
			return frame.be(at+8, 4), bytes
		}
	}
	return 0, 0
}

// mpegKilobits holds the bit rates of MPEG-1 and then of MPEG-2, by layer.
var mpegKilobits = [2][3][16]int64{{
	{0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
	{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
	{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
}, {
	{0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
	{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
	{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
}}

func mpegFrame(h fields) (size int64, seconds float64) {
	// MPEG-2 halves the sample rates, and MPEG-2.5 halves them again.
	halvings := [4]int{2, -1, 1, 0}[h.byte(1)>>3&3]
	layer := 4 - h.byte(1)>>1&3
	if h.be(0, 2)>>5 != 0x7ff || halvings < 0 || layer > 3 {
		return 0, 0
	}
	bitRate := 1000 * mpegKilobits[min(halvings, 1)][layer-1][h.byte(2)>>4]
	rate := [4]int64{44100, 48000, 32000}[h.byte(2)>>2&3] >> halvings
	if bitRate == 0 || rate == 0 {
		return 0, 0
	}
	samples, slot := int64(1152), int64(1)
	if layer == 1 {
		samples, slot = 384, 4
	} else if layer == 3 && halvings > 0 {
		samples = 576
	}
	padding := h.byte(2) >> 1 & 1
	return (samples/8/slot*bitRate/rate + padding) * slot, ratio(samples, rate)
}
