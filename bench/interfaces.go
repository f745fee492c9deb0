package main

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"image"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/attache/attache/bench/sample"
)

// workload is a row of the table: a file that is sent to a model, and perhaps read.
type workload struct {
	label string
	// file returns "" if a program that the workload needs is missing.
	file  func(size int) string
	usual int
	model string
	// read gives read_attachment's arguments as JSON, and may be nil.
	read func(size int) string
}

// timing is a workload's wall time through each interface, at each of two sizes.
type timing struct {
	label string
	bytes [2]int64
	walls [][2]time.Duration
}

const (
	mostTries = 3
	// enoughTime ends the tries of slow work, which noise hardly changes.
	enoughTime = 150 * time.Millisecond
)

func (b *bench) interfaces() {
	speech := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // the service notices a broken request
		fmt.Fprint(w, `{"text":"The harbour is closed.","segments":[{"start":0,"end":2,"text":"The harbour is closed."}]}`)
	}))
	defer speech.Close()
	env := []string{"ATTACHE_ENGINES=", "ATTACHE_TRANSCRIBE_URL=" + speech.URL, "ATTACHE_TRANSCRIBE_MODEL=stand-in"}
	s := b.serve(env...)
	defer s.stop()
	s.firstPage()
	callers, stop := b.callers(s, env)
	defer stop()

	columns := []string{"Work", "File"}
	for _, c := range callers {
		columns = append(columns, c.name)
	}
	table("Through each interface", fmt.Sprintf(`Wall time in milliseconds, for a generated file of a usual size / one ten times that, on attache serve.
		A format or an engine is timed from the start of the upload until the parts are in hand, and a read is the one expand call that answers it.
		The command is always a whole attache expand, which starts a service of its own, uploads the file and then makes the read.
		Speech goes to a stand-in endpoint on loopback that answers at once, so a real model's time comes on top.
		Each figure is the fastest of up to %d runs.`, mostTries), columns...)
	var formats []timing
	for _, f := range b.formats() {
		w := workload{label: strings.ToUpper(f.extension), file: func(size int) string { return b.sampleOf(f, size) }, usual: f.usual}
		if t, ran := w.time(callers); ran {
			formats = append(formats, t)
		}
	}
	if len(b.extensions) == 0 {
		formats = medianAndSlowest(formats)
	}
	for _, t := range formats {
		t.print()
	}
	for _, w := range b.readsAndEngines() {
		if t, ran := w.time(callers); ran {
			t.print()
		}
	}
}

func (b *bench) readsAndEngines() []workload {
	file := func(extension string, generate func(int) []byte) func(int) string {
		return func(size int) string { return b.generated(fmt.Sprint("workload_", size, extension), generate, size) }
	}
	fixed := func(read string) func(int) string { return func(int) string { return read } }
	pdf, page := file(".pdf", sample.PDF), file(".html", sample.HTML)
	video := b.recording(".mp4", "testsrc=size=640x360:rate=0.5", "-r", "10", "-c:v", "mpeg4")
	sound := b.recording(".m4a", "sine=sample_rate=16000:beep_factor=4")
	scan := func(pages int) string {
		if !installed("tesseract") {
			return ""
		}
		return file(".scan.pdf", scannedNotes)(pages)
	}
	return []workload{
		{"`pages`, of a PDF of 30", pdf, 30, "", fixed(`{"pages":"20-22"}`)},
		{"`lines`, of a web page", page, 300, "", fixed(`{"lines":"2000-2100"}`)},
		{"`find`", page, 300, "", fixed(`{"find":"northern harbour invoice"}`)},
		{"`search`", page, 300, "", fixed(`{"search":"who approved the northern delivery?"}`)},
		{"`outline`", page, 300, "", fixed(`{"outline":true}`)},
		{"`sql`, on 10,000 rows", file(".csv", sample.CSV), 10_000, "", fixed(`{"sql":"select region, sum(amount) from data group by 1"}`)},
		{"`member`, the last of 100", file(".zip", sample.ZIP), 100, "", func(n int) string { return fmt.Sprintf(`{"member":"project/part%d/file%d.txt"}`, (n-1)/20, n-1) }},
		{"`figure`, the last of 10", file(".figures.html", pageOfPhotos), 10, "", func(n int) string { return fmt.Sprintf(`{"figure":%d}`, n) }},
		{"`time`, 3 s of a video", video, 10, "", fixed(`{"time":"0:05-0:08"}`)},
		{"Frames, of 10 s", video, 10, "", nil},
		{"OCR, of a short page", scan, 1, "ollama/llama3.1", nil},
		{"Speech, of a minute", sound, 60, "", nil},
	}
}

func (w workload) time(callers []caller) (t timing, ran bool) {
	t = timing{label: w.label, walls: make([][2]time.Duration, len(callers))}
	for i, size := range []int{w.usual, 10 * w.usual} {
		run := trial{Path: w.file(size), Model: cmp.Or(w.model, model)}
		if run.Path == "" {
			return t, false
		}
		if w.read != nil {
			run.Read = []byte(w.read(size))
		}
		t.bytes[i] = must(os.Stat(run.Path)).Size()
		for j, c := range callers {
			fastest := time.Duration(math.MaxInt64)
			for try, start := 0, time.Now(); try < mostTries && time.Since(start) < enoughTime; try++ {
				fastest = min(fastest, c.time(run))
			}
			t.walls[j][i] = fastest
		}
	}
	return t, true
}

// medianAndSlowest ranks by the larger file's best time, in which noise counts least.
func medianAndSlowest(formats []timing) []timing {
	best := func(t timing) time.Duration {
		return slices.MinFunc(t.walls, func(a, b [2]time.Duration) int { return cmp.Compare(a[1], b[1]) })[1]
	}
	slices.SortFunc(formats, func(a, b timing) int { return cmp.Compare(best(a), best(b)) })
	middle, slowest := formats[len(formats)/2], formats[len(formats)-1]
	middle.label += fmt.Sprintf(", the median of %d formats", len(formats))
	slowest.label += ", the slowest of them"
	return []timing{middle, slowest}
}

func (t timing) print() {
	cells := []string{t.label, megabytes(t.bytes[0]) + " / " + megabytes(t.bytes[1])}
	for _, wall := range t.walls {
		cells = append(cells, fmt.Sprintf("%.0f / %.0f", wall[0].Seconds()*1000, wall[1].Seconds()*1000))
	}
	row(cells...)
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		fmt.Fprintf(os.Stderr, "A row is left out: %s is missing.\n", program)
	}
	return err == nil
}

// recording has FFmpeg make so many seconds of one of its test signals.
func (b *bench) recording(extension, signal string, options ...string) func(seconds int) string {
	return func(seconds int) string {
		if !installed("ffmpeg") {
			return ""
		}
		path := b.path(fmt.Sprint("workload_", seconds, extension))
		if _, err := os.Stat(path); err != nil {
			check(b.command("ffmpeg", slices.Concat([]string{"-f", "lavfi", "-i", signal, "-t", fmt.Sprint(seconds)}, options, []string{path})...).Run())
		}
		return path
	}
}

func scannedNotes(count int) []byte {
	pages := make([]*image.Gray, count)
	for i := range pages {
		pages[i] = sample.Sheet(1700, 600, 255)
		sample.Write(pages[i], image.Pt(60, 60), 24, 0, string(sample.Text(400+i)))
	}
	return sample.ScanPDF(pages...)
}

func pageOfPhotos(count int) []byte {
	page := bytes.NewBufferString("<!DOCTYPE html><title>Photos</title>")
	for i := range count {
		fmt.Fprintf(page, `<p>Day %d<img src="data:image/jpeg;base64,%s">`, i, base64.StdEncoding.EncodeToString(sample.Photo(100_000+i)))
	}
	return page.Bytes()
}
