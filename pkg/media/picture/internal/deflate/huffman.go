package deflate

import (
	"math/bits"
	"slices"
)

// code is what is written for a symbol.
type code struct {
	bits   uint32
	length uint8
	// extraBits is how many bits of the token follow it.
	extraBits uint8
}

// assignCodes gives a canonical Huffman code to each symbol that occurs.
func assignCodes(codes []code, counts []uint32, longest uint8) {
	// A leaf is a count above its symbol, which makes it quick to sort.
	leaves := make([]uint64, 0, symbols)
	for symbol, count := range counts {
		// Some decoders refuse a code that has fewer than two symbols.
		if count > 0 || symbol < 2 {
			leaves = append(leaves, uint64(count)<<16|uint64(symbol))
		}
	}
	slices.Sort(leaves)

	// Rare symbols are taken to be less rare, until the tree is shallow enough.
	depths := treeDepths(leaves, 1)
	for least := uint64(2); slices.Max(depths) > longest; least *= 2 {
		depths = treeDepths(leaves, least)
	}

	var ofLength, next [16]uint16
	for i, leaf := range leaves {
		codes[uint16(leaf)].length = depths[i]
		ofLength[depths[i]]++
	}
	for length := 1; length < len(next); length++ {
		next[length] = (next[length-1] + ofLength[length-1]) << 1
	}
	for symbol, c := range codes {
		codes[symbol].bits = uint32(bits.Reverse16(next[c.length]) >> (16 - c.length))
		next[c.length]++
	}
}

// treeDepths builds a Huffman tree on sorted leaves, none weighing under least.
// Joined nodes are made in order of weight, so the lightest node is always the
// next leaf or the next of those.
func treeDepths(leaves []uint64, least uint64) []uint8 {
	var weights [2 * symbols]uint64
	var parents [2 * symbols]uint16
	for i, leaf := range leaves {
		weights[i] = max(leaf>>16, least)
	}
	n := len(leaves)
	root, leaf, joined := 2*n-2, 0, n
	for parent := n; parent <= root; parent++ {
		for range 2 {
			lightest := &joined
			if leaf < n && (joined == parent || weights[leaf] <= weights[joined]) {
				lightest = &leaf
			}
			weights[parent] += weights[*lightest]
			parents[*lightest] = uint16(parent)
			*lightest++
		}
	}
	depths := make([]uint8, root+1)
	for node := root - 1; node >= 0; node-- {
		depths[node] = depths[parents[node]] + 1
	}
	return depths[:n]
}
