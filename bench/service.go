package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/bench/sample"
	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/prepare"
	"github.com/attache/attache/pkg/wire"
)

// firstPage uploads a PDF, and times the call that asks to see its first page.
func (s *server) firstPage() cost {
	refs := s.history(1, func(int) []byte { return sample.PDF(3) })
	refs = append(refs, wire.Ref{ID: refs[0].ID, Turn: 2, In: wire.InToolResult, Read: map[string]any{"pages": "1", "as": "image"}})
	return timed(func() { whole(s.expandCall(refs, wire.DeliveryInline)()) })()
}

func (b *bench) firstPageImage() {
	const rounds, target = 5, 500 * time.Millisecond
	table("The first page image", fmt.Sprintf(`Wall time of an expand call that reads a PDF's page as an image, straight after attache serve has started.
		The renderer is compiled once for each machine, in the background, and kept in the user's cache folder. The Lambda zip comes with it compiled.
		The first row is the median of %d starts.`, rounds),
		"Compiled renderer", "Wall", "Target")
	cold := func(env ...string) contender {
		return func() cost {
			s := b.serve(env...)
			defer s.stop()
			return s.firstPage()
		}
	}
	cached := race(rounds, cold())[0].Wall
	row("in the cache", millis(cached), verdict("under 500 ms", cached < target))
	row("not yet, in a machine's first seconds", millis(cold("HOME="+b.path("new-home"))().Wall), "")
}

func (b *bench) expandLinked() {
	const rounds, usual = 15, 50
	table("Expand, linked", fmt.Sprintf(`Wall time of POST /v1/expand on attache serve, until the answer's last byte.
		The files are distinct images and texts, already held and used today, and every one is sent whole.
		Linear means that a reference costs at most 1.25 times what it does among %d.
		A figure is the mean of as many calls as take 2,000 references, so that garbage collection counts in each. Medians of %d runs.`, usual, rounds),
		"References", "Wall", "For each", "Target")
	s := b.settled()
	defer s.stop()
	refs := s.history(wire.MaxRefs, func(i int) []byte {
		if i%5 == 4 {
			return sample.Text(2000 + i)
		}
		return sample.Photo(20_000 + i)
	})
	counts := []int{usual, 200, wire.MaxRefs}
	var runs []contender
	for _, n := range counts {
		call := s.expandCall(refs[:n], wire.DeliveryLinked)
		whole(call())
		runs = append(runs, timed(func() {
			for range wire.MaxRefs / n {
				call()
			}
		}))
	}
	costs := race(rounds, runs...)
	for i, n := range counts {
		oneCall, judged := costs[i].per(wire.MaxRefs/n).Wall, verdict("linear", ratio(costs[i].Wall, costs[0].Wall) <= 1.25)
		if n == usual {
			judged = verdict("under 10 ms", oneCall < 10*time.Millisecond)
		}
		row(fmt.Sprint(n), millis(oneCall), fmt.Sprintf("%d µs", costs[i].per(wire.MaxRefs).Wall.Microseconds()), judged)
	}
}

func (b *bench) expandInline() {
	const rounds = 31
	table("Expand, inline", fmt.Sprintf(`Wall time of POST /v1/expand on attache serve, until the answer's last byte,
		beside fetching the same model copies from that server, %d at a time, and encoding them in base64.
		The last answer is above that server's 32 MiB, so it is written to the bucket and fetched from there, as on Lambda above 6 MiB. That is included.
		Medians of %d calls.`, parallelFetches, rounds),
		"Photos", "Answer", "Expand / fetch and encode", "Target")
	s := b.settled()
	defer s.stop()
	refs := s.history(80, func(i int) []byte { return sample.Photo(2e6 + i) })
	for _, n := range []int{1, 8, 30, len(refs)} {
		refs := slices.Clone(refs[:n])
		blobs := whole(s.expandCall(refs, wire.DeliveryLinked)()).Blobs
		call := func() []byte {
			refs[n-1].Turn++ // or a stored answer would be reused
			return s.expandCall(refs, wire.DeliveryInline)()
		}
		c := race(rounds, timed(func() { call() }), timed(func() { s.fetchAndEncode(blobs) }))
		row(fmt.Sprint(len(blobs)), megabytes(len(call())), versus(c[0].Wall, c[1].Wall), within(ratio(c[0].Wall, c[1].Wall), 1.5))
	}
}

func (s *server) fetchAndEncode(blobs []wire.Blob) {
	var group errgroup.Group
	group.SetLimit(parallelFetches)
	for _, blob := range blobs {
		group.Go(func() error {
			base64.StdEncoding.AppendEncode(nil, s.send(http.MethodGet, blob.URL, nil, nil))
			return nil
		})
	}
	check(group.Wait())
}

func (b *bench) uploadToReady() {
	const rounds, target = 11, 30 * time.Millisecond
	table("From an upload's end to ready", fmt.Sprintf(`Wall time from the answer to the PUT until a waiting GET says ready, on attache serve.
		Alone is the same file, already in memory, going through a warm sandbox with no storage. Medians of %d uploads.`, rounds),
		"File", "To ready", "Alone", "More", "Target")
	s := b.settled()
	defer s.stop()
	decoders := prepare.New(prepare.Options{Limits: config.Default().Media, Children: 1})
	defer decoders.Close()
	paths := append(b.generatedImages(), b.generated("generated_30_pages.pdf", sample.PDF, 30),
		b.generated("generated_2_kB.txt", sample.Text, 2e3), b.generated("generated_10_MB.txt", sample.Text, 10e6))
	for _, path := range paths {
		data := must(os.ReadFile(path))
		alone := timed(func() {
			file := io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
			_, _, err := decoders.Prepare(context.Background(), file, "")
			check(err)
		})
		c := race(rounds, func() cost { return s.awaitUpload(data) }, alone)
		more := c[0].Wall - c[1].Wall
		row(filepath.Base(path), millis(c[0].Wall), millis(c[1].Wall), millis(more), verdict("at most 30 ms more", more <= target))
	}
}

// awaitUpload acts for a new user, who cannot have the same bytes already.
func (s *server) awaitUpload(data []byte) cost {
	ctx, c := context.Background(), s.For(rand.Text())
	record := must(c.Create(ctx, wire.CreateRequest{Name: "file", Size: int64(len(data))}))
	s.put(record, data)
	return timed(func() { must(c.Wait(ctx, record.ID)) })()
}
