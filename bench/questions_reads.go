package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

// This file stands in for a model that has the read tool.

const mostReads, linesAround = 3, 20

// read holds the arguments of one call of the read tool.
type read struct {
	ID     string `json:"id"`
	Member string `json:"member,omitempty"`
	Search string `json:"search,omitempty"`
	SQL    string `json:"sql,omitempty"`
	Pages  string `json:"pages,omitempty"`
	Lines  string `json:"lines,omitempty"`
	As     string `json:"as,omitempty"`
}

// conversation has one file, and the reads of it so far.
type conversation struct {
	*server
	judge    *judge
	question question
	request  wire.ExpandRequest
	answer
}

// ask attaches a file, and reads until the evidence has arrived or the reads are
// used up. The evidence decides when to stop, but never what to read. The second
// answer is that of a reader who then goes on through the whole file.
func (s *server) ask(j *judge, model, id string, q question) (usual, thorough answer) {
	// One format serves both models, so that one parser does.
	described := must(s.Model(context.Background(), client.ModelQuery{Name: model, Format: wire.Anthropic}))
	request := wire.ExpandRequest{Model: model, Format: wire.Anthropic, Conversation: id, ReadTool: true, Refs: []wire.Ref{{ID: id}}}
	c := conversation{s, j, q, request, answer{tokens: j.count(string(described.ReadTool)) + j.count(described.Instructions)}}
	start := c.send(read{})

	next := []read{{ID: id, Search: q.text}}
	if q.sql != "" {
		next = []read{{ID: id, Member: q.member, SQL: q.sql}}
	}
	for !c.arrived && c.reads < mostReads && len(next) > 0 {
		r := next[0]
		text := c.call(r)
		switch next = next[1:]; {
		case r.Search != "":
			next = readsAround(id, text)
		case model == textOnly && r.Pages != "" && strings.Contains(text, "[Picture]"):
			r.As = "image"
			next = slices.Insert(next, 0, r)
		}
	}
	usual = c.answer

	readOn := regexp.MustCompile(`To read on, call [^{]*(\{.*?\})`)
	for advice := readOn.FindStringSubmatch(start); !c.arrived && advice != nil; {
		var r read
		check(json.Unmarshal([]byte(advice[1]), &r))
		advice = readOn.FindStringSubmatch(c.call(r))
	}
	return usual, c.answer
}

// call makes a read, and returns the text of its result.
func (c *conversation) call(r read) string {
	arguments := must(json.Marshal(r))
	c.reads, c.tokens = c.reads+1, c.tokens+c.judge.count(wire.ReadToolName+string(arguments))
	c.request.Refs = append(c.request.Refs, client.ReadRef(2*c.reads, arguments))
	return c.send(r)
}

// send expands the history, and judges what its last reference brings.
func (c *conversation) send(last read) string {
	sent := c.judge.examine(newestParts(must(c.Expand(context.Background(), c.request))))
	c.tokens += sent.tokens
	c.resent += c.tokens
	c.arrived = c.judge.finds(c.question, sent, last)
	return sent.text
}

// newestParts are those of the last reference, with any that were moved behind it.
func newestParts(e *wire.Expansion) []json.RawMessage {
	parts := e.Items[len(e.Items)-1].Parts
	for _, insert := range e.Inserts {
		if insert.AfterTurn == 2*(len(e.Items)-1) {
			var moved struct{ Content []json.RawMessage }
			check(json.Unmarshal(insert.Messages[len(insert.Messages)-1], &moved))
			parts = append(parts, moved.Content...)
		}
	}
	return parts
}

// readsAround follows a search's advice: for each hit, best first, it reads the
// page or else the lines around it.
func readsAround(id, result string) (reads []read) {
	attribute := regexp.MustCompile(`(\w+)="([^"]*)"`)
	seen := map[read]bool{}
	for _, tag := range regexp.MustCompile(`(?m)^<(?:file|document) .*>$`).FindAllString(result, -1) {
		place := map[string]string{}
		for _, match := range attribute.FindAllStringSubmatch(tag, -1) {
			place[match[1]] = match[2]
		}
		r := read{ID: id, Member: place["member"], Pages: place["pages"]}
		if r.Pages == "" {
			first, last := ends(place["lines"])
			r.Lines = fmt.Sprintf("%d-%d", max(first-linesAround, 1), last+linesAround)
		}
		// A picture's text has been shown whole.
		if place["figure"] == "" && !seen[r] {
			reads, seen[r] = append(reads, r), true
		}
	}
	return reads
}

// ends parses "7", "7-9" or "7:5000-9".
func ends(span string) (first, last int) {
	match := regexp.MustCompile(`^(\d*)(?::\d+)?-?(\d*)$`).FindStringSubmatch(span)
	first, _ = strconv.Atoi(match[1]) // a number that is absent is 0
	last, _ = strconv.Atoi(match[2])
	return first, max(first, last)
}
