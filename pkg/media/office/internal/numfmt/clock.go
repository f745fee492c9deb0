package numfmt

import (
	"fmt"
	"math"
	"time"
)

// clock says which parts of a date and time a format shows.
type clock struct {
	date, hours, seconds bool
	// m is a month, or minutes if there are hours or seconds.
	m        bool
	elapsed  bool
	decimals int
}

// take notes a letter that is a code for part of a date or time.
func (c *clock) take(letter rune) {
	switch letter {
	case 'y', 'd':
		c.date = true
	case 'm':
		c.m = true
	case 'h':
		c.hours = true
	case 's':
		c.seconds = true
	}
}

const (
	secondsInDay = 24 * 60 * 60
	// lastDay is 9999-12-31, the last that Excel shows.
	lastDay = 2958465
)

func (c clock) show(days float64, date1904 bool) string {
	hasTime := c.hours || c.seconds || c.elapsed
	hasDate := !c.elapsed && (c.date || !hasTime)
	if math.Abs(days) >= lastDay+1 {
		return general(days)
	}
	unit := int64(math.Pow10(c.decimals))
	ticks := int64(math.Round(days * secondsInDay * float64(unit)))
	if !hasDate {
		sign := ""
		if ticks < 0 {
			sign, ticks = "-", -ticks
		}
		if !c.elapsed {
			ticks %= secondsInDay * unit
		}
		return sign + c.time(ticks, unit)
	}
	day := int(math.Floor(float64(ticks) / float64(secondsInDay*unit)))
	if !hasTime {
		return date(day, date1904)
	}
	return date(day, date1904) + " " + c.time(ticks-int64(day)*secondsInDay*unit, unit)
}

func (c clock) time(ticks, unit int64) string {
	seconds := ticks / unit
	shown := fmt.Sprintf("%02d:%02d", seconds/3600, seconds/60%60)
	if c.seconds {
		shown += fmt.Sprintf(":%02d", seconds%60)
	}
	if c.decimals > 0 {
		shown += fmt.Sprintf(".%0*d", c.decimals, ticks%unit)
	}
	return shown
}

func date(day int, date1904 bool) string {
	// Excel counts a 29 February 1900, so its days before that are one off.
	// Negative days come from other programs, which do not.
	const phantomLeapDay, daysTo1904 = 60, 1462
	switch {
	case date1904:
		day += daysTo1904
	case day == phantomLeapDay:
		return "1900-02-29"
	case day == 0:
		return "1900-01-00"
	case day > 0 && day < phantomLeapDay:
		day++
	}
	return time.Date(1899, time.December, 30+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}
