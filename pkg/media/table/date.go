package table

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// order is the order of day and month that the spelling of a date shows.
type order int

const (
	plainOrder order = iota
	dayFirst
	monthFirst
	// unsureOrder is for 01/02/2024.
	unsureOrder
)

// date is a cell that holds a date.
type date struct {
	// Where the order is unsure, day is the first number.
	year, month, day int
	order            order
	shortYear        bool
	// clock is "" or like " 15:04:05", perhaps with a fraction and an offset.
	clock string
	// iso is the cell itself, if it needs no other spelling. Nothing else is set then.
	iso string
}

// in spells the date as SQLite reads it.
func (d date) in(o order) string {
	if d.iso != "" {
		return d.iso
	}
	if d.order == unsureOrder && o == monthFirst {
		d.day, d.month = d.month, d.day
	}
	return time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + d.clock
}

// parseDate reads 2024-01-31, 31.01.2024, 1/31/24 3:04 PM, 31 Jan 2024,
// January 31, 2024, 2024年1月31日 and the like.
func parseDate(text string) (d date, ok bool) {
	if len(text) < len("1/1/24") || len(text) > 48 {
		return d, false
	}
	if isISODate(text) {
		return date{iso: text}, true
	}
	var parts [3]string
	rest, sign := withoutWeekday(text), ""
	for i := range parts {
		if parts[i], rest = cutPart(rest); parts[i] == "" {
			return d, false
		}
		if i < 2 {
			after := strings.TrimLeft(rest, "-/., 年月년월")
			sign, rest = rest[:len(rest)-len(after)], after
		}
	}
	if d.clock, ok = parseClock(strings.TrimLeft(rest, "日일.,T ")); !ok || !d.arrange(parts, sign) {
		return d, false
	}
	return d, d.exists()
}

func (d date) exists() bool {
	return 1 <= d.month && d.month <= 12 && 1 <= d.day && (d.day <= 28 || d.day <= time.Date(d.year, time.Month(d.month+1), 0, 0, 0, 0, 0, time.UTC).Day())
}

// isISODate is true of a date such as 2024-01-31. It is several times as fast as
// time.Parse.
func isISODate(text string) bool {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return false
	}
	digits := 0
	for _, i := range [...]int{0, 1, 2, 3, 5, 6, 8, 9} {
		if !isDigit(rune(text[i])) {
			return false
		}
		digits = 10*digits + int(text[i]-'0')
	}
	return date{year: digits / 10_000, month: digits / 100 % 100, day: digits % 100}.exists()
}

var weekdays = [...]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

func withoutWeekday(text string) string {
	if word, rest := cutPart(text); len(word) == 3 && isOneOf(word, weekdays[:]) || strings.HasSuffix(word, "day") {
		return strings.TrimLeft(rest, "., ")
	}
	return text
}

// cutPart takes a number, without its "th", or else a word.
func cutPart(text string) (part, rest string) {
	i := 0
	for i < len(text) && isDigit(rune(text[i])) {
		i++
	}
	if rest = text[i:]; i == 0 {
		rest = strings.TrimLeftFunc(text, unicode.IsLetter)
		return text[:len(text)-len(rest)], rest
	}
	if len(rest) > 2 && rest[0] >= 'a' && isAmong(" st nd rd th ", rest[:2]) {
		rest = rest[2:]
	}
	return text[:i], rest
}

// arrange tells which part is which. sign stands between the last two.
func (d *date) arrange(parts [3]string, sign string) bool {
	var n [3]int
	named := -1
	for i, part := range parts {
		if isDigit(rune(part[0])) {
			n[i], _ = strconv.Atoi(part[:min(len(part), 5)]) // digits, and few
		} else if n[i] = monthNamed(part); n[i] == 0 || named >= 0 || i == 2 {
			return false
		} else {
			named = i
		}
	}
	if named < 0 && (sign == "" || sign == " " || sign[0] == ',') {
		return false
	}
	if len(parts[0]) == 4 && named != 0 {
		d.year, d.month, d.day = n[0], n[1], n[2]
		return len(parts[2]) <= 2 && d.year >= 1000
	}
	d.day, d.month, d.year, d.shortYear = n[0], n[1], n[2], len(parts[2]) == 2
	switch {
	case named == 0:
		d.day, d.month = d.month, d.day
	case named == 1, d.day == d.month && sign != ".":
	case sign[0] == '.':
		// 1.2.10 is a version.
		if d.shortYear && len(parts[0])+len(parts[1]) < 4 {
			return false
		}
	case d.day > 12:
		d.order = dayFirst
	case d.month > 12:
		d.day, d.month, d.order = d.month, d.day, monthFirst
	default:
		d.order = unsureOrder
	}
	if d.shortYear {
		d.year = firstShortYear + (d.year+100-firstShortYear%100)%100
		return true
	}
	return len(parts[2]) == 4 && d.year >= 1000
}

// firstShortYear is the earliest that two digits stand for.
const firstShortYear = 1950

// monthNames has English, German, French, Spanish, Italian, Portuguese and Dutch.
var monthNames = [12]string{
	" january januar janvier enero gennaio janeiro januari", " february februar février febrero febbraio fevereiro februari",
	" march märz mrz mars marzo março maart mrt", " april avril abril aprile", " may mai mayo maggio maio mei",
	" june juni juin junio giugno junho", " july juli juillet julio luglio julho", " august août agosto augustus",
	" september septembre septiembre settembre setembro", " october oktober octobre octubre ottobre outubro",
	" november novembre noviembre novembro", " december dezember décembre diciembre dicembre dezembro",
}

// monthNamed takes a name or its start, and gives 0 for any other word.
func monthNamed(word string) (month int) {
	word = " " + strings.ToLower(word)
	for i, names := range monthNames {
		if len(word) > 3 && strings.Contains(names, word) {
			if month != 0 {
				return 0
			}
			month = i + 1
		}
	}
	return month
}

// parseClock reads a time of day, which may be empty.
func parseClock(text string) (clock string, ok bool) {
	if text == "" {
		return "", true
	}
	rest := strings.TrimLeft(text, "0123456789:.")
	digits := text[:len(text)-len(rest)]
	if strings.Count(digits, ":") == 1 {
		digits += ":00"
	}
	t, err := time.Parse(time.TimeOnly, digits)
	if err != nil {
		return "", false
	}
	switch rest = strings.ToUpper(strings.TrimSpace(rest)); {
	case rest == "PM" && t.Hour() < 12, rest == "AM" && t.Hour() == 12:
		t, rest = t.Add(12*time.Hour), ""
	case isAmong(" AM PM Z UTC GMT +00 +0000 +00:00 ", rest):
		rest = ""
	case rest != "":
		zone, err := time.Parse("-0700", fmt.Sprintf("%.5s", strings.Replace(rest, ":", "", 1)+"00"))
		if err != nil || len(rest) > len("+00:00") {
			return "", false
		}
		rest = zone.Format("-07:00")
	}
	return t.Format(" 15:04:05.999999") + rest, true
}
