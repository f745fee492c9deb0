package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/attache/attache/pkg/media/table"
)

// use is what a query reads and calls.
type use struct {
	// sql is in small letters.
	sql    string
	tables []*table.Table
	// read has the names of the columns that are read, by their table's in small
	// letters: for count(*), SQLite names a table as the query spells it.
	read   map[string][]string
	called map[string]bool
}

func newUse(sql string, tables []*table.Table) *use {
	return &use{sql: strings.ToLower(sql), tables: tables, read: map[string][]string{}, called: map[string]bool{}}
}

// authorize allows reading, and nothing else. The database has only the file's tables.
func (u *use) authorize(action sqlite3.AuthorizerActionCode, name, detail, _, _ string) sqlite3.AuthorizerReturnCode {
	switch action {
	case sqlite3.AUTH_SELECT, sqlite3.AUTH_RECURSIVE:
	case sqlite3.AUTH_FUNCTION:
		u.called[strings.ToLower(detail)] = true
	case sqlite3.AUTH_READ:
		if name = strings.ToLower(name); !slices.Contains(u.read[name], detail) {
			u.read[name] = append(u.read[name], detail)
		}
	default:
		return sqlite3.AUTH_DENY
	}
	return sqlite3.AUTH_OK
}

func (u *use) columnsRead(t *table.Table) (columns []*table.Column, isRead bool) {
	names, isRead := u.read[strings.ToLower(t.Name)]
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool { return !slices.Contains(names, c.Name) }), isRead
}

func (u *use) columnsToLoad(t *table.Table) (columns []*table.Column, needed bool) {
	// The authorizer is not told of the columns that such joins compare.
	if strings.Contains(u.sql, "join") && strings.Contains(u.sql, "natural") || strings.Contains(u.sql, "using") {
		return t.Columns, len(t.Columns) > 0
	}
	columns, needed = u.columnsRead(t)
	return columns, needed && len(t.Columns) > 0
}

// notes tells whatever could make the result mislead.
func (u *use) notes(now time.Time) (notes []string) {
	sums := regexp.MustCompile(`\b(?:sum|avg|total)\s*\((?:[^()]|\([^()]*\))*`).FindAllString(u.sql, -1)
	wholeNumbers := u.called["count"]
	for _, t := range u.tables {
		columns, isRead := u.columnsRead(t)
		if !isRead {
			continue
		}
		own := slices.Clone(t.Notes)
		for _, c := range columns {
			if wholeNumbers = wholeNumbers || c.Type == table.Integer; addsUpText(sums, c) {
				own = append(own, fmt.Sprintf("%s does not hold numbers, so a sum or an average of it takes only the digits that each cell starts with, or else 0.", table.Quote(c.Name)))
			}
			own = slices.Concat(own, c.Notes, c.QueryNotes)
		}
		notes = append(notes, inTable(t, own, len(u.read) > 1)...)
	}
	if wholeNumbers && strings.Contains(u.sql, "/") && !regexp.MustCompile(`\d\.\d|\breal\b|\bfloat\b`).MatchString(u.sql) {
		notes = append(notes, "SQLite drops the remainder when it divides two integers; to keep it, multiply by 1.0 first.")
	}
	// The answer is stored, and may be shown again much later.
	if regexp.MustCompile(`'now'|'subsec|current_(date|time)|(date|time|julianday|unixepoch)\s*\(\s*\)|strftime\s*\(\s*'[^']*'\s*\)`).MatchString(u.sql) {
		notes = append(notes, "The query ran at "+now.UTC().Format(time.DateTime)+" UTC, which is its 'now'.")
	}
	return notes
}

// addsUpText reports whether a column that holds no numbers seems to be added up.
// A column of words may instead be in a condition, as in sum(region = 'North').
func addsUpText(sums []string, c *table.Column) bool {
	if c.IsNumeric() || len(sums) == 0 {
		return false
	}
	name := regexp.MustCompile(`(^|[^\pL\pN_])` + regexp.QuoteMeta(strings.ToLower(c.Name)) + `($|[^\pL\pN_])`)
	condition := regexp.MustCompile(`[=<>]|\b(when|like|in|is|between|length|julianday|unixepoch|strftime)\b`)
	return slices.ContainsFunc(sums, func(sum string) bool {
		_, argument, _ := strings.Cut(sum, "(")
		return name.MatchString(argument) && (c.Figures || !condition.MatchString(argument))
	})
}

// inTable says which table some notes are about, if there are several.
func inTable(t *table.Table, notes []string, several bool) []string {
	for i := 0; i < len(notes) && several; i++ {
		notes[i] = "Table " + table.Quote(t.Name) + ": " + notes[i]
	}
	return notes
}
