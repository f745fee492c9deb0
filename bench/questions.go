package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/attache/attache/pkg/client"
)

// question is a row of questions.tsv, whose columns are half, kind, file, question,
// evidence, pictured, member and sql.
type question struct {
	// half is "tuning" or "held-out". No file has questions in both.
	half, kind, file, text string
	// evidence is the phrase that answers the question, or the result of sql.
	evidence string
	// pictured says that the evidence is only in a picture. In a PDF, page says where.
	pictured bool
	page     int
	// sql is the query that answers a question about a table, which may be a member.
	member, sql string

	// answers has each model's answer, and thorough its answer if it goes on to read
	// the whole file. peers has the answer of each peer that reads the file.
	answers, thorough, peers map[string]answer
}

func (q question) fileName() string { return q.file }

// answer is what one question took.
type answer struct {
	arrived bool
	reads   int
	// tokens counts everything once. resent adds up all the requests, each of
	// which repeats the one before.
	tokens, resent int
}

// The models that are asked.
const (
	seeing   = "anthropic/claude-sonnet-4-6"
	textOnly = "openai/o3-mini"
)

// unread lists the types that a peer cannot read, or only passes on as they are.
// markitdown would send a recording to a speech service on the internet.
var unread = map[string]string{
	"markitdown": ".doc .ppt .rtf .eml .tgz .png .jpg .mp3 .m4a .mp4",
	"Tika":       ".ipynb .mp3 .m4a .mp4",
}

func (b *bench) evidence() {
	_, noTesseract := exec.LookPath("tesseract")
	if _, noFFmpeg := exec.LookPath("ffmpeg"); noTesseract != nil || noFFmpeg != nil || b.questions == "" {
		fmt.Println("\nThe questions are left out: they need their folder, Tesseract and FFmpeg.")
		return
	}
	peers, skipped := b.startConverters()
	questions, speech := readQuestions(filepath.Join(b.questions, "questions.tsv")), os.Getenv("ATTACHE_TRANSCRIBE_URL")
	if speech == "" {
		questions = slices.DeleteFunc(questions, func(q question) bool { return q.kind == "Audio" })
		skipped += " Audio was skipped, since ATTACHE_TRANSCRIBE_URL names no speech service."
	}
	// No time is measured here, so the two sides can work at once.
	var sides sync.WaitGroup
	sides.Go(func() { b.askAttache(questions, speech) })
	sides.Go(func() {
		for name, peer := range peers {
			b.askPeer(name, peer, questions)
		}
	})
	sides.Wait()
	tableOfKinds(questions, skipped)
	tableOfGoals(questions)
}

func (b *bench) askAttache(questions []question, speech string) {
	s, j := b.serve("ATTACHE_ENGINES=tesseract,ffmpeg", "ATTACHE_TRANSCRIBE_URL="+speech), newJudge(b)
	defer s.stop()
	for file, about := range groupBy(questions, question.fileName) {
		content := must(os.ReadFile(filepath.Join(b.questions, "files", file)))
		record := must(s.Upload(context.Background(), file, bytes.NewReader(content), client.UploadOptions{}))
		for _, q := range about {
			for _, model := range []string{seeing, textOnly} {
				q.answers[model], q.thorough[model] = s.ask(j, model, record.ID, q)
			}
		}
	}
}

// askPeer answers each question with all of the peer's text. A model is trusted to
// work out a sum from that, so any text counts as a sum's evidence.
func (b *bench) askPeer(name string, peer *warmPeer, questions []question) {
	defer peer.stop()
	j := newJudge(b)
	for file, about := range groupBy(questions, question.fileName) {
		if slices.Contains(strings.Fields(unread[name]), filepath.Ext(file)) {
			continue
		}
		job := peerJob{Input: filepath.Join(b.questions, "files", file), Output: b.path("peer-output")}
		if slices.ContainsFunc(about, func(q question) bool { return q.pictured }) {
			job.Tool = "ocr"
		}
		peer.do(job)()
		text := string(must(os.ReadFile(job.Output)))
		tokens := j.count(text)
		for _, q := range about {
			q.peers[name] = answer{arrived: q.sql != "" && tokens > 0 || holds(text, q.evidence), tokens: tokens}
		}
	}
}

func readQuestions(path string) (questions []question) {
	rows := csv.NewReader(bytes.NewReader(must(os.ReadFile(path))))
	rows.Comma, rows.LazyQuotes = '\t', true
	for _, cells := range must(rows.ReadAll())[1:] {
		page, _ := strconv.Atoi(cells[5]) // outside a PDF, the cell says "picture"
		questions = append(questions, question{
			half: cells[0], kind: cells[1], file: cells[2], text: cells[3], evidence: cells[4],
			pictured: cells[5] != "", page: page, member: cells[6], sql: cells[7],
			answers: map[string]answer{}, thorough: map[string]answer{}, peers: map[string]answer{},
		})
	}
	return questions
}
