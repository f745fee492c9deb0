package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/attache/attache/bench/sample"
)

func (b *bench) corpusImages() []string {
	return b.fromCorpus("images/bench_*.jpg", "images/bench_*.png")
}

func (b *bench) largePhoto() string { return b.generated("generated_12mp.jpg", sample.Photo, 12e6) }

func (b *bench) generatedImages() []string {
	return []string{b.largePhoto(), b.generated("generated_5mp.png", sample.Screenshot, 5e6)}
}

func (b *bench) smallImages() []string {
	return []string{b.generated("generated_2mp.jpg", sample.Photo, 2e6), b.generated("generated_0.3mp.png", sample.Screenshot, 3e5)}
}

// duel is one file's costs, for each side when it is warm and when it is cold.
type duel struct{ peerWarm, batched, peerCold, alone cost }

// duel gives `attache prepare` the file batch times over for its warm figure,
// which still includes a share of its start.
func (b *bench) duel(peer *warmPeer, path string, rounds, batch int) duel {
	job := b.peerFor(path)
	c := race(rounds, peer.do(job), b.prepare(slices.Repeat([]string{path}, batch)...), b.coldPeer(job), b.prepare(path))
	return duel{c[0], c[1].per(batch), c[2], c[3]}
}

func (b *bench) imageSpeed() {
	const rounds, batch = 7, 10
	table("JPEG and PNG to a model copy", fmt.Sprintf(`CPU time for a file, as sharp / Attaché, so above 1x Attaché is faster.
		sharp runs at its fastest: one thread, cubic, no colour profile, no Huffman optimising, PNG level 2.
		Warm sharp is one Node process that times only reading, converting and writing the file.
		Attaché is always the whole of attache prepare, with its start, its sandboxed child, colour conversion and two SHA-256 sums.
		A batch is the file %d times in one command. Medians of %d runs.`, batch, rounds),
		"File", "Warm sharp / a batch", "A process a file, both sides", "Warm sharp / a process a file")
	peer := b.startPeer()
	defer peer.stop()
	var screenshots [3][]float64
	measure := func(paths []string) (columns [3][]float64) {
		for _, path := range paths {
			d, cells := b.duel(peer, path, rounds, batch), []string{filepath.Base(path)}
			for i, pair := range [][2]cost{{d.peerWarm, d.batched}, {d.peerCold, d.alone}, {d.peerWarm, d.alone}} {
				cells = append(cells, versus(pair[0].CPU, pair[1].CPU))
				columns[i] = append(columns[i], ratio(pair[0].CPU, pair[1].CPU))
				if filepath.Ext(path) == ".png" {
					screenshots[i] = append(screenshots[i], ratio(pair[0].CPU, pair[1].CPU))
				}
			}
			row(cells...)
		}
		return columns
	}
	onAverage := [3]float64{3, 3, 2}
	if corpus := b.corpusImages(); corpus != nil {
		columns := measure(corpus)
		summarise("**Corpus, geometric mean**", columns, geometricMean, onAverage)
		summarise("**Corpus, worst file**", columns, slices.Min, [3]float64{1.3, 1.3, 1.3})
	}
	summarise("**Generated, geometric mean**", measure(b.generatedImages()), geometricMean, onAverage)
	summarise("**Worst screenshot (PNG) above**", screenshots, slices.Min, [3]float64{2, 2, 1.3})
	measure(b.smallImages())
}

func summarise(title string, columns [3][]float64, reduce func([]float64) float64, targets [3]float64) {
	cells := []string{title}
	for i, ratios := range columns {
		r := reduce(ratios)
		cells = append(cells, times(r)+"; "+atLeast(r, targets[i]))
	}
	row(cells...)
}

func (b *bench) otherCodecs() {
	const rounds, batch = 3, 5
	paths := b.fromCorpus("images/bench_*.webp", "images/bench_*.heic", "images/bench_*.avif")
	if paths == nil {
		return
	}
	table("WebP, HEIC and AVIF", fmt.Sprintf(`As peer / Attaché. The peer is sharp, set as for JPEG, after heic-decode for HEIC.
		Attaché may use every core. A batch is the file %d times in one command. Medians of %d runs.
		The targets are for the first column.`, batch, rounds),
		"File", "CPU, warm peer / a batch", "CPU, a process a file", "Wall, a process a file", "Peak memory", "Targets")
	peer := b.startPeer()
	defer peer.stop()
	for _, path := range paths {
		d := b.duel(peer, path, rounds, batch)
		warm := ratio(d.peerWarm.CPU, d.batched.CPU)
		row(filepath.Base(path), versus(d.peerWarm.CPU, d.batched.CPU), versus(d.peerCold.CPU, d.alone.CPU),
			versus(d.peerCold.Wall, d.alone.Wall), megabytes(d.peerCold.Peak)+" / "+megabytes(d.alone.Peak),
			atLeast(warm, 1)+"; "+atLeast(warm, 2))
	}
}
