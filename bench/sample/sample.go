// Package sample generates files of any size, the same ones every time.
package sample

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"strings"
)

// seeded differs by size, so that no two samples have the same content.
func seeded(size int) *rand.Rand { return rand.New(rand.NewPCG(uint64(size), 1)) }

var words = strings.Fields(`the of and to in is that for with as on by at from which report harbour
	quarterly estimate measured between northern delivery agreement temperature although café naïve
	supplier invoice remaining schedule however analysis committee approved average following`)

func sentence(r *rand.Rand, length int) string {
	chosen := make([]string, length)
	for i := range chosen {
		chosen[i] = words[r.IntN(len(words))]
	}
	return strings.Join(chosen, " ") + "."
}

// Text is about size bytes of UTF-8 prose.
func Text(size int) []byte {
	var text bytes.Buffer
	for r := seeded(size); text.Len() < size; {
		text.WriteString(sentence(r, 4+r.IntN(16)) + "\n")
	}
	return text.Bytes()
}

// Noise is size bytes in no format.
func Noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
	return data
}

// WAV holds size bytes of 16-bit stereo at 44.1 kHz.
func WAV(size int) []byte {
	const pcmStereo, blockAndBits = 2<<16 | 1, 16<<16 | 4
	return chunk("RIFF", []byte("WAVE"), chunk("fmt ", fields(pcmStereo, 44100, 4*44100, blockAndBits)), chunk("data", Noise(size)))
}

// AVI holds about size bytes of frames, 25 a second, which are not pictures.
func AVI(size int) []byte {
	const frameBytes = 20_000
	frames := uint32(size / frameBytes)
	header := chunk("avih", fields(1e6/25, 0, 0, 0, frames, 0, 1, 0, 640, 480, 0, 0, 0, 0))
	stream := chunk("LIST", []byte("strl"), chunk("strh", []byte("vidsMJPG"), fields(0, 0, 0, 1, 25, 0, frames, 0, 0, 0, 0, 0)))
	movie := bytes.Repeat(chunk("00dc", Noise(frameBytes)), int(frames))
	return chunk("RIFF", []byte("AVI "), chunk("LIST", []byte("hdrl"), header, stream), chunk("LIST", []byte("movi"), movie))
}

func chunk(id string, parts ...[]byte) []byte {
	body := bytes.Join(parts, nil)
	return append(binary.LittleEndian.AppendUint32([]byte(id), uint32(len(body))), body...)
}

func fields(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, v)
	}
	return data
}

// check is for writes to memory, which do not fail.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
