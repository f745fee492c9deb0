package pngdec

import "bytes"

// conversion changes the form of a row. Its result is valid until the next call.
type conversion func(row []byte) []byte

// converter turns stored rows of the given width into the rows of Decode.
func (img *Image) converter(width int) conversion {
	channels := img.Channels()
	if img.colourType == paletted || img.depth < 8 {
		unpack, lookUp := unpacker(width, img.depth), img.lookerUp(width)
		return func(row []byte) []byte { return lookUp(unpack(row)) }
	}
	narrow := narrower(width*img.samples, img.depth)
	if channels == img.samples {
		return narrow
	}
	key, out := img.key(), make([]byte, 4*width)
	return func(stored []byte) []byte {
		row := narrow(stored)
		for x := range width {
			*(*[4]byte)(out[4*x:]) = toRGBA(row[x*img.samples:][:img.samples])
			if key != nil && bytes.HasPrefix(stored[x*len(key):], key) {
				out[4*x+3] = 0
			}
		}
		return out
	}
}

// toRGBA takes grey, grey with alpha, RGB or RGBA.
func toRGBA(s []byte) [4]byte {
	switch len(s) {
	case 1:
		return [4]byte{s[0], s[0], s[0], 0xff}
	case 2:
		return [4]byte{s[0], s[0], s[0], s[1]}
	case 3:
		return [4]byte{s[0], s[1], s[2], 0xff}
	}
	return [4]byte(s)
}

// key returns the one grey or colour that is transparent, as it is stored, or nil.
func (img *Image) key() (stored []byte) {
	if img.colourType != grey && img.colourType != rgb || len(img.alphas) != 2*img.samples {
		return nil
	}
	if img.depth == 16 {
		return img.alphas
	}
	for i := range img.samples {
		stored = append(stored, img.alphas[2*i+1])
	}
	return stored
}

// narrower keeps the high byte of each 16-bit sample.
func narrower(samples, depth int) conversion {
	if depth == 8 {
		return unchanged
	}
	out := make([]byte, samples)
	return func(row []byte) []byte {
		for i := range out {
			out[i] = row[2*i]
		}
		return out
	}
}

// unpacker gives each small sample a byte of its own.
func unpacker(samples, depth int) conversion {
	if depth == 8 {
		return unchanged
	}
	perByte := 8 / depth
	var unpacked [256][8]byte
	for b := range unpacked {
		for i := range perByte {
			unpacked[b][i] = byte(b<<(i*depth)) >> (8 - depth)
		}
	}
	out := make([]byte, samples+len(unpacked[0]))
	return func(row []byte) []byte {
		for i, b := range row {
			*(*[8]byte)(out[i*perByte:]) = unpacked[b]
		}
		return out[:samples]
	}
}

func unchanged(row []byte) []byte { return row }

// lookerUp replaces each index, or each level of grey, with what it stands for.
func (img *Image) lookerUp(width int) conversion {
	colours, n := img.colours(), img.Channels()
	// Each pixel is written as four bytes, and the next overwrites the excess.
	out := make([]byte, n*width+4)
	// Most of a plot is the same as the row above, whose colours out still holds.
	var above []byte
	return func(indices []byte) []byte {
		const span = 32
		for from := 0; from < len(indices); from += span {
			to := min(from+span, len(indices))
			if len(above) > 0 && bytes.Equal(indices[from:to], above[from:to]) {
				continue
			}
			next, at := [4]byte(out[n*to:]), n*from
			for _, i := range indices[from:to] {
				*(*[4]byte)(out[at : at+4]), at = colours[i], at+n
			}
			*(*[4]byte)(out[at:]) = next
		}
		above = append(above[:0], indices...)
		return out[:n*width]
	}
}

func (img *Image) colours() (colours [256][4]byte) {
	key, white := img.key(), 1<<img.depth-1
	for i := range white + 1 {
		c := &colours[i]
		if img.colourType == grey {
			*c = toRGBA([]byte{byte(i * 0xff / white)})
			if key != nil && int(key[0]) == i {
				c[3] = 0
			}
			continue
		}
		c[3] = 0xff // An index past the palette is black, as in browsers.
		copy(c[:3], img.palette[min(3*i, len(img.palette)):])
		copy(c[3:], img.alphas[min(i, len(img.alphas)):])
	}
	return colours
}
