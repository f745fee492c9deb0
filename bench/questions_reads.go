package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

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
}

// ask attaches a file, and reads until the evidence has arrived or the reads are
// used up. The evidence decides when to stop, but never what to read.
func (s *server) ask(j *judge, model, id string, q question) (a answer) {
	ctx := context.Background()
	// One format serves both models, so that one parser does.
	described := must(s.Model(ctx, client.ModelQuery{Name: model, Format: wire.Anthropic}))
	request := wire.ExpandRequest{Model: model, Format: wire.Anthropic, Conversation: id, ReadTool: true, Refs: []wire.Ref{{ID: id}}}
	a.tokens = j.count(string(described.ReadTool)) + j.count(described.Instructions)
	last, next := read{}, []read{{ID: id, Search: q.text}}
	if q.sql != "" {
		next = []read{{ID: id, Member: q.member, SQL: q.sql}}
	}
	for {
		sent := j.examine(newestParts(must(s.Expand(ctx, request))))
		a.tokens += sent.tokens
		a.resent += a.tokens
		if last.Search != "" {
			next = readsAround(id, sent.text)
		}
		if a.arrived = j.finds(q, sent, last); a.arrived || a.reads == mostReads || len(next) == 0 {
			return a
		}
		last, next, a.reads = next[0], next[1:], a.reads+1
		call := must(json.Marshal(last))
		a.tokens += j.count(wire.ReadToolName + string(call))
		request.Refs = append(request.Refs, client.ReadRef(2*a.reads, call))
	}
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
