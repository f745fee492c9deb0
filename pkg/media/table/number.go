package table

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mark is the decimal mark that the spelling of a number shows.
type mark int

const (
	noMark mark = iota
	pointMark
	commaMark
	// unsurePoint is for 1.234, and unsureComma for 1,234: either mark may
	// group thousands.
	unsurePoint
	unsureComma
)

// exactDigits is how many a float is sure to hold.
const exactDigits = 15

// number is a cell that holds a number.
type number struct {
	// value reads an ambiguous mark as the decimal mark.
	value float64
	mark  mark
	unit  string
	// decimals says that the cell has decimals. code says that it is more likely
	// a name than an amount: 007, or more digits than a float holds.
	decimals, code bool
}

// in gives the value where decimals follow a comma, or else a point.
func (n number) in(decimalComma bool) (value float64, decimals bool) {
	if value, decimals = n.value, n.decimals; n.mark == unsurePoint && decimalComma || n.mark == unsureComma && !decimalComma {
		value, decimals = math.Round(value*1000), false
	}
	if n.unit == "%" {
		return value / 100, true
	}
	return value, decimals
}

// parseNumber reads 1234.5, 1.234,5, (1 234), $-12, 12 kg, 12- and the like.
func parseNumber(text string) (n number, ok bool) {
	const longest = 64
	if n, ok = parsePlain(text); ok || len(text) > longest {
		return n, ok
	}
	if !isASCII(text) {
		text = strings.Map(plainSign, text)
	}
	start := strings.IndexFunc(text, isDigit)
	if start < 0 {
		// An accountant's zero is a dash beside the currency.
		unit := strings.Trim(text, "- ")
		return number{unit: unit}, strings.Count(text, "-") == 1 && unit != "" && isCurrency(unit)
	}
	end := strings.LastIndexFunc(text, isDigit) + 1
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') && (start == 1 || !unicode.IsLetter(rune(text[start-2]))) {
		start--
	}
	negative := false
	if start > 0 || end < len(text) {
		if n.unit, negative, ok = parseAround(text[:start], text[end:]); !ok {
			return n, false
		}
	}
	if !n.parseDigits(text[start:end]) {
		return n, false
	}
	const phoneDigits = 9
	if n.code = n.code || text[0] == '+' && !n.decimals && end-start >= phoneDigits; negative {
		n.value = -n.value
	}
	return n, true
}

// parsePlain is a short cut for most cells: 12 and 12.5, with no doubt about them.
func parsePlain(text string) (n number, ok bool) {
	if len(text) == 0 || len(text) > exactDigits || text[0] < '1' {
		return n, false
	}
	digits, decimals := 0, 0
	for i := range len(text) {
		if isDigit(rune(text[i])) {
			digits = 10*digits + int(text[i]-'0')
		} else if after := len(text) - i - 1; text[i] == '.' && decimals == 0 && after != 0 && after != 3 {
			decimals, n.mark, n.decimals = after, pointMark, true
		} else {
			return number{}, false
		}
	}
	// Both are exact, so the quotient is the nearest float.
	n.value = float64(digits) / math.Pow10(decimals)
	return n, true
}

// plainSign gives the ASCII for a digit or a sign that has other shapes.
func plainSign(r rune) rune {
	switch {
	case r == '−', r == '–', r == '▲', r == '△':
		return '-'
	case r == '’':
		return '\''
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	}
	return r
}

// parseAround reads the sign and the unit that stand before and after the digits.
func parseAround(before, after string) (unit string, negative, ok bool) {
	if before == "-" && after == "" {
		return "", true, true
	}
	if len(before) == 1 && unicode.IsLetter(rune(before[0])) { // a code such as C123
		return "", false, false
	}
	after = strings.TrimPrefix(strings.TrimPrefix(after, ",-"), ".-") // a price of 12,-
	opens, closes, minuses := strings.Count(before, "("), strings.Count(after, ")"), strings.Count(before+after, "-")
	// An apostrophe keeps a spreadsheet from reading a number.
	prefix, suffix := strings.Trim(before, "'(+- "), strings.Trim(after, ")- ")
	unit = prefix + suffix
	isCode := prefix != "" && isASCII(prefix) && !strings.Contains(prefix, "$") && strings.HasSuffix(before, prefix+"-") // RM-12
	if opens != closes || opens+minuses > 1 || isCode || prefix != "" && (suffix != "" || !isCurrency(prefix) && prefix != "%") {
		return "", false, false
	}
	return unit, opens+minuses == 1, unit == "" || isUnit(unit)
}

// parseDigits reads digits, with marks between groups and before decimals.
func (n *number) parseDigits(text string) bool {
	last, marks := -1, 0
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(rune(c)):
		case c == '.', c == ',', c == ' ', c == '\'':
			last, marks = i, marks+1
		case c == 'e' || c == 'E':
			value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
			n.value, n.decimals = value, true
			return err == nil
		default:
			return false
		}
	}
	plain := text
	if last >= 0 {
		sign, whole, tail := text[last], text[:last], text[last+1:]
		own, other := pointMark, commaMark
		if sign == ',' {
			own, other = other, own
		}
		switch isMark := sign == '.' || sign == ','; {
		case isMark && marks == 1:
			if n.mark, n.decimals = own, true; isGrouped(text, sign) {
				n.mark += unsurePoint - pointMark
			}
			if sign == ',' {
				plain = whole + "." + tail
			}
		case isGrouped(text, sign):
			if plain = strings.ReplaceAll(text, string(sign), ""); isMark {
				n.mark = other
			}
		case isMark:
			group := whole[strings.IndexAny(whole, ".,' ")]
			if group == sign || !isGrouped(whole, group) {
				return false
			}
			n.mark, n.decimals, plain = own, true, strings.ReplaceAll(whole, string(group), "")+"."+tail
		default:
			return false
		}
	}
	n.code = !n.decimals && (len(plain) > exactDigits || len(plain) > 1 && plain[0] == '0')
	var err error
	n.value, err = strconv.ParseFloat(plain, 64)
	return err == nil
}

// isGrouped is true of 1,234,567, and of India's 12,34,567.
func isGrouped(text string, sign byte) bool {
	if len(text) < len("1,234") || text[0] == '0' || text[len(text)-4] != sign {
		return false
	}
	first, size := true, 0
	for i := range len(text) {
		switch {
		case isDigit(rune(text[i])):
			size++
		case text[i] == sign && (size == 3 || first && 0 < size && size < 3 || size == 2 && sign == ','):
			first, size = false, 0
		default:
			return false
		}
	}
	return size == 3
}

const (
	currencies = " USD EUR GBP JPY CNY RMB CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF RON RUB UAH TRY INR BRL MXN ZAR KRW SGD HKD AED SAR ILS " +
		"US$ R$ C$ CA$ A$ AU$ NZ$ HK$ S$ NT$ MX$ kr kr. zł Kč Ft lei Fr. Rs Rs. Rp RM TL руб руб. грн 円 元 원 "
	measures = " % kg g mg t lb lbs oz km m cm mm mi ft l L ml h hrs min s ms pcs kWh kW W V °C °F m² m³ kB KB MB GB TB "
)

func isCurrency(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && unicode.Is(unicode.Sc, r) || isAmong(currencies, text)
}

func isUnit(text string) bool { return isCurrency(text) || isAmong(measures, text) }

var (
	placeholders = [...]string{"-", "–", "—", "?", "n/a", "na", "n.a.", "nan", "null", "none", "nil", "tbd", "unknown", `\N`}
	errorValues  = [...]string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!"}
)

// isOneOf ignores case.
func isOneOf(text string, words []string) bool {
	for _, word := range words {
		// Comparing the last bytes first spares most calls, and this runs for every row.
		if n := len(text) - 1; len(word) == len(text) && (text[n] >= utf8.RuneSelf || word[n]|0x20 == text[n]|0x20) && strings.EqualFold(word, text) {
			return true
		}
	}
	return false
}

// isPlaceholder is true of what people and programs write for a missing value.
func isPlaceholder(text string) bool {
	return isOneOf(text, errorValues[:]) || isOneOf(text, placeholders[:])
}

func isAmong(words, word string) bool {
	return !strings.Contains(word, " ") && strings.Contains(words, " "+word+" ")
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
