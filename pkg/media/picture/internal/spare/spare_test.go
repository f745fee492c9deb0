package spare

import (
	"bytes"
	"testing"
)

func TestABufferComesBackOnceAndBlank(t *testing.T) {
	used := bytes.Repeat([]byte{7}, 1000)
	Release(used)
	if small, large := Zeros(100), Zeros(2000); &small[0] == &used[0] || &large[0] == &used[0] {
		t.Fatal("a buffer of quite another size was taken")
	}
	first, second := Zeros(900), Zeros(900)
	if &first[0] != &used[0] || &second[0] == &used[0] {
		t.Error("the buffer was not reused exactly once")
	}
	if !bytes.Equal(first, make([]byte, 900)) {
		t.Error("its old content shows")
	}
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	for _, size := range []int{10, mostBytes / 10, mostBytes + 1} {
		for range 2 * mostBuffers {
			Release(make([]byte, size))
		}
		total := 0
		for _, b := range kept.buffers {
			total += cap(b)
		}
		if total > mostBytes || len(kept.buffers) > mostBuffers {
			t.Errorf("%d buffers of %d bytes in all are kept", len(kept.buffers), total)
		}
	}
}
