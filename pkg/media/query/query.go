// Package query answers one read-only SQL query on a file's tables, and writes
// the overview that lets a model ask it. Only this package links SQLite.
package query

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/table"
)

const (
	// A query is interrupted after runTime. SQLite looks for that only between
	// steps, so a query in a slow step is abandoned after a further stopTime.
	runTime, stopTime = 4 * time.Second, 500 * time.Millisecond
	mostMemory        = 768 << 20
	mostValueBytes    = 4 << 20
)

// mistake is what is wrong with a query, in words for the model that wrote it.
type mistake string

func (m mistake) Error() string { return string(m) }

const (
	errNotAQuery mistake = "only a SELECT on this file's tables is allowed"
	errSeveral   mistake = "only one statement is allowed at a time"
	errTooSlow   mistake = "the query was stopped after 4 seconds"
	errTooLarge  mistake = "the query takes too much memory"
)

// Run answers the SQL of a [media.FormSQL] rendition with a passage of CSV. A
// query that is wrong, refused or stopped is answered with the tables' columns.
// A stopped query may run on, so its process should not be used again.
func Run(tables []*table.Table, r media.Rendition, clock Clock) (media.Rendered, []byte, error) {
	type ending struct {
		result
		err error
	}
	loaded, ended := make(chan struct{}), make(chan ending, 1)
	go func() {
		found, err := execute(tables, r, clock, loaded)
		ended <- ending{found, err}
	}()
	var e ending
	select {
	case e = <-ended:
	case <-loaded:
		overdue, cancel := clock.after(runTime + stopTime)
		defer cancel()
		select {
		case e = <-ended:
		case <-overdue.Done():
			e.err = errTooSlow
		}
	}
	if e.err == nil {
		return e.answer(r)
	}
	if m, ok := asMistake(e.err); ok {
		return result{text: describe(tables, 0), mistake: m}.answer(r)
	}
	return media.Rendered{}, nil, e.err
}

// execute closes loaded when the query starts to run.
func execute(tables []*table.Table, r media.Rendition, clock Clock, loaded chan<- struct{}) (_ result, err error) {
	defer func() {
		// This is how the library reports that SQLite's memory is used up.
		if p := recover(); strings.Contains(fmt.Sprint(p), "out of memory") {
			err = errTooLarge
		} else if p != nil {
			panic(p)
		}
	}()
	db, err := open(tables)
	if err != nil {
		return result{}, err
	}
	defer db.Close()

	// Compiling the query shows which columns it reads, and only those are loaded.
	used := newUse(r.SQL, tables)
	stmt, err := compile(db, r.SQL, used)
	if err != nil {
		return result{}, err
	}
	defer stmt.Close()
	if err := load(db, tables, used); err != nil {
		return result{}, err
	}
	if err := db.SetAuthorizer(used.authorize); err != nil {
		return result{}, err
	}
	db.Limit(sqlite3.LIMIT_LENGTH, mostValueBytes)
	ctx, cancel := clock.after(runTime)
	defer cancel()
	db.SetInterrupt(ctx)
	close(loaded)

	found, err := collect(stmt, int(r.MaxBytes))
	found.notes = used.notes(time.Now())
	return found, err
}

// compile refuses all but one statement that only reads.
func compile(db *sqlite3.Conn, sql string, used *use) (*sqlite3.Stmt, error) {
	if strings.ContainsRune(sql, 0) {
		return nil, errNotAQuery
	}
	if err := db.SetAuthorizer(used.authorize); err != nil {
		return nil, err
	}
	stmt, tail, err := db.Prepare(sql)
	if err != nil {
		return nil, err
	}
	next, _, err := db.Prepare(tail)
	switch {
	// VACUUM asks the authorizer nothing until it runs.
	case stmt == nil || !stmt.ReadOnly() || stmt.ColumnCount() == 0:
		err = errNotAQuery
	case next != nil || err != nil:
		err = errSeveral
	default:
		return stmt, db.SetAuthorizer(nil)
	}
	return nil, errors.Join(err, stmt.Close(), next.Close())
}

// asMistake tells what is the query's fault from what is not.
func asMistake(err error) (mistake, bool) {
	if m, ok := errors.AsType[mistake](err); ok {
		return m, true
	}
	var code sqlite3.ErrorCode
	if !errors.As(err, &code) {
		return "", false
	}
	switch code {
	case sqlite3.INTERRUPT:
		return errTooSlow, true
	case sqlite3.AUTH:
		return errNotAQuery, true
	case sqlite3.NOMEM, sqlite3.FULL:
		return errTooLarge, true
	}
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "sqlite3: "), "SQL logic error: ")
	return mistake("SQLite says: " + message), true
}
