package wording

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// The coverages of an overview, of a query's result, and of the answer to a wrong query.
const (
	Overview = "an overview of its tables"
	Result   = "the result of a query"
	Columns  = "the columns"
)

// Remarks on a query.
const (
	StartOfResult = "The start of the query's result, as CSV:"
	MendQuery     = "Fix the query, using these tables and columns:"
	AskForLess    = "Select less, group the rows, or continue with OFFSET."
)

// Reasons that concern tables.
var (
	TooManyRows = Reason{wire.ReasonOverLimit, "the file has far more rows than can be sent"}
	BadSQL      = Reason{wire.ReasonBadRead, "sql must be one SELECT of at most 4,000 bytes"}
	SQLAlone    = Reason{wire.ReasonBadRead, "sql cannot be combined with other ways to read; use WHERE and LIMIT instead"}
)

// OnlyOverview is for a table that goes as an overview. That has the first
// rows, ranges and sums only if there is room for them.
func OnlyOverview(cut bool, why Reason) Loss {
	if cut {
		return Only("the start of a list of its tables and columns", why)
	}
	loss := Only(Overview, why)
	loss.Sentence += " Any range or sum covers all rows."
	return loss
}

// ToQuery names the calls that reach the rest of a table.
func ToQuery(id string, facts *media.Facts) string {
	table, others := "data", `For the raw text, pass "lines" or "find".`
	if len(facts.Sheets) > 0 {
		table, others = "…", `For a sheet as displayed, with comments and charts, pass "sheet".`
	}
	return Join("To query all rows, call", Call(id, "sql", "select … from "+table), others)
}

// ResultOf introduces a whole result.
func ResultOf(rows int) string { return "The query's result, " + Count(rows, "row") + ", as CSV:" }

// ResultCut is for a result that stops early.
func ResultCut(rows int, why Reason) Loss {
	return because("The result is cut here, after "+Count(rows, "whole row"), why)
}

// WrongQuery is for a query that failed, or was refused or stopped.
func WrongQuery(mistake string) Loss {
	return NothingRead(Reason{wire.ReasonBadRead, clause(mistake)})
}

// TableNotes tell what was left out of a table, or guessed.
func TableNotes(a *media.Answer) (notes []Loss) {
	for _, note := range a.Notes {
		notes = append(notes, accepted(wire.ReasonTableNote, clause(note)+"."))
	}
	if a.UntoldNotes > 0 {
		notes = append(notes, accepted(wire.ReasonTableNote,
			"There was no room for "+Count(a.UntoldNotes, "more note")+" on cells that were left out or guessed. A query of fewer columns shows them."))
	}
	return notes
}
