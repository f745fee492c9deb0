package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/profile"
)

const (
	// side is the width and height of the image that tests vision.
	side = 256
	// leastSeen is the fewest tokens that show that a file was read. A server's placeholder for
	// a dropped file is shorter.
	leastSeen = 12
	// frameTokens is room for the question, a chat template and the reply.
	frameTokens = 256
)

// edge is a limit of a profile. Its tries start at the profile's value, or at the nearest
// value that is cheap to test, and get safer one by one.
type edge struct {
	field string
	// ofImages says that there is nothing to try if the model sees no images.
	ofImages bool
	tries    []try
}

type try struct {
	value int64
	what  string
	// sample is made late, since some are large.
	sample func() sample
	// most bounds the sample's tokens. A server that counts under least has dropped some of it.
	least, most int64
}

func (p *Probe) imageTokens(width, height int64) int64 {
	return p.Target.Dearest(func(r *profile.Rates) int64 { return r.ImageTokens.Most(int(width), int(height)) })
}

func (p *Probe) imageTry(value int64, what string, copies, width, height, size int64) try {
	t := try{value: value, what: what, most: copies * p.imageTokens(width, height)}
	if min(width, height) >= side {
		t.least = copies * leastSeen
	}
	t.sample = func() sample { return images(copies, width, height, size) }
	return t
}

// contextTokens is the largest request that the probe sends.
func (p *Probe) contextTokens() int64 { return min(p.Target.Quotas.ContextTokens, p.MaxTokens) }

func (p *Probe) edges() []edge {
	q := p.Target.Quotas
	thinnest := edge{field: "min_image_pixels", ofImages: true}
	least := int64(max(p.Target.Abilities.MinImagePixels, 1))
	for _, n := range slices.Compact([]int64{least, max(least, 32), max(least, 64), max(least, 128)}) {
		thinnest.tries = append(thinnest.tries, p.imageTry(n, fmt.Sprintf("an image of %dx%[1]d", n), 1, n, n, 0))
	}
	// Expand sends no image that is longer than the model makes use of.
	longest := min(q.ImagePixels, q.DetailPixels, 8000)
	count := min(q.Images, q.ImagesAndDocuments, q.ImagesAndPages, 100, p.contextTokens()/2/max(p.imageTokens(side, side), 1))
	size := min(q.ImageBytes, q.RequestBytes*2/3, media.MaxModelBytes)
	return []edge{
		{"context_tokens", false, halvings(p.contextTokens(), 2*frameTokens, func(n int64) try {
			words := n - frameTokens
			return try{n, fmt.Sprintf("a context of %d tokens", n), func() sample {
				return sample{text: strings.Repeat(" the", int(words))}
			}, words * 9 / 10, words}
		})},
		thinnest,
		{"image_pixels", true, halvings(longest, side, func(n int64) try {
			return p.imageTry(n, fmt.Sprintf("an image of %dx%d", n, side), 1, n, side, 0)
		})},
		{"image_bytes", true, halvings(size, 10_000, func(n int64) try {
			return p.imageTry(n, "an image of "+media.FormatSize(n), 1, side, side, n)
		})},
		{"images", true, halvings(count, 1, func(n int64) try {
			return p.imageTry(n, fmt.Sprintf("%d images in a request", n), n, side, side, 0)
		})},
	}
}

func halvings(most, least int64, at func(int64) try) (tries []try) {
	const mostTries = 7
	for n := most; n >= least && len(tries) < mostTries; n /= 2 {
		tries = append(tries, at(n))
	}
	return tries
}

// controlTries repeat a chat-template token of each large model family. As text it takes at
// least three tokens, and as a control token one.
func controlTries() (tries []try) {
	const repeats = 20
	for _, token := range []string{"<|im_end|>", "<|eot_id|>", "<|end|>", "<end_of_turn>", "[/INST]", "<｜User｜>"} {
		text := strings.Repeat(token, repeats)
		tries = append(tries, try{what: token + " as text", least: 3 * repeats / 2, most: int64(len(text)), sample: func() sample { return sample{text: text} }})
	}
	return tries
}
