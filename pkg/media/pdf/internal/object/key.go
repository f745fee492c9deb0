package object

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"hash"
	"slices"
)

// The algorithms here are those of ISO 32000-2, 7.6.4, for an empty password.

// padding is what the empty password becomes.
const padding = "\x28\xBF\x4E\x5E\x4E\x75\x8A\x41\x64\x00\x4E\x56\xFF\xFA\x01\x08\x2E\x2E\x00\xB6\xD0\x68\x3E\x80\x2F\x0C\xA9\xFE\x64\x53\x69\x7A"

// md5Key returns the key of a file of revision 2, 3 or 4, or nil if the empty
// password does not open it.
func md5Key(encrypt Value, id []byte) []byte {
	revision, owner := encrypt.Key("R").Int(), encrypt.Key("O").Bytes()
	length, rounds, passes := min(max(cmp.Or(encrypt.Key("Length").Int(), 40)/8, 5), md5.Size), 50, 20
	proof := md5Sum([]byte(padding), id)
	switch revision {
	case 2:
		length, rounds, passes, proof = 5, 0, 1, []byte(padding)
	case 4:
		length = md5.Size
	}
	flags := binary.LittleEndian.AppendUint32(nil, uint32(int64(encrypt.Key("P").Float())))
	key := md5Sum([]byte(padding), owner[:min(len(owner), len(padding))], flags, id)[:length]
	for range rounds {
		key = md5Sum(key)[:length]
	}
	for pass := range passes {
		varied := slices.Clone(key)
		for i := range varied {
			varied[i] ^= byte(pass)
		}
		proof = applyRC4(varied, proof)
	}
	if !bytes.HasPrefix(encrypt.Key("U").Bytes(), proof) {
		return nil
	}
	return key
}

// sha2Key is md5Key for revision 6.
func sha2Key(encrypt Value) []byte {
	const size, salt = 32, 8
	user, wrapped := encrypt.Key("U").Bytes(), encrypt.Key("UE").Bytes()
	if len(user) < size+2*salt || len(wrapped) < size || !bytes.Equal(harden(user[size:][:salt]), user[:size]) {
		return nil
	}
	return decryptCBC(harden(user[size+salt:][:salt]), make([]byte, aes.BlockSize), wrapped[:size])
}

// harden is the slow hash of algorithm 2.B.
func harden(salt []byte) []byte {
	first := sha256.Sum256(salt)
	key := first[:]
	for round := 1; ; round++ {
		block, _ := aes.NewCipher(key[:aes.BlockSize]) // the size is right
		mixed := bytes.Repeat(key, 64)
		cipher.NewCBCEncrypter(block, key[aes.BlockSize:][:aes.BlockSize]).CryptBlocks(mixed, mixed)
		sum := 0
		for _, b := range mixed[:aes.BlockSize] {
			sum += int(b)
		}
		h := []func() hash.Hash{sha256.New, sha512.New384, sha512.New}[sum%3]()
		h.Write(mixed)
		if key = h.Sum(nil); round >= 64 && int(mixed[len(mixed)-1]) <= round-32 {
			return key[:sha256.Size]
		}
	}
}

func md5Sum(parts ...[]byte) []byte {
	sum := md5.Sum(slices.Concat(parts...))
	return sum[:]
}

func applyRC4(key, data []byte) []byte {
	stream, _ := rc4.NewCipher(key) // the size is right
	result := make([]byte, len(data))
	stream.XORKeyStream(result, data)
	return result
}

// decryptCBC leaves out a last block that is not whole.
func decryptCBC(key, iv, data []byte) []byte {
	block, _ := aes.NewCipher(key) // the size is right
	plain := make([]byte, len(data)-len(data)%aes.BlockSize)
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(plain, data[:len(plain)])
	return plain
}
