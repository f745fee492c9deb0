package numfmt

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Excel keeps this many digits, which hides the error of binary fractions.
const precision = 15

// general shows all of a number's digits, where Excel would round it to fit
// its column.
func general(value float64) string {
	if size := math.Abs(value); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(value, 'G', precision, 64)
	}
	if shortest := strconv.FormatFloat(value, 'f', -1, 64); len(shortest) <= precision {
		return shortest
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', precision-1, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// show formats a number that is not negative.
func (s *section) show(value float64) string {
	if at := indexOf(s.tokens, 'E'); at < len(s.tokens) {
		return scientific(value, s.tokens[:at], s.tokens[at], s.tokens[at+1:])
	}
	if at := indexOf(s.tokens, '/'); at > 0 && at < len(s.tokens)-1 && s.tokens[at-1].isDigit() {
		return fraction(value, s.tokens[:at], s.tokens[at+1:])
	}
	if at := indexOf(s.tokens, 'G'); at < len(s.tokens) {
		return fillWhole(s.tokens[:at], "", false) + general(value) + fillWhole(s.tokens[at+1:], "", false)
	}
	return fixed(value, s.scale, s.tokens, s.grouped)
}

// fixed shows value times ten to the power of scale.
func fixed(value float64, scale int, tokens []token, grouped bool) string {
	point := indexOf(tokens, '.')
	whole, decimals := round(value, scale, countDigits(tokens[point:]))
	if point == len(tokens) {
		return fillWhole(tokens, whole, grouped)
	}
	shown := fillWhole(tokens[:point], whole, grouped)
	if countDigits(tokens[:point]) == 0 && decimals != "" {
		shown += whole
	}
	return shown + "." + fillDecimals(tokens[point+1:], decimals)
}

// round works in decimal, and rounds halves up, so that 1.005 is 1.01. The
// whole part has no leading zero.
func round(value float64, scale, places int) (whole, decimals string) {
	digits, exponent := decimal(value)
	keep := exponent + 1 + scale + places
	// Leading zeros take a carry, and fill the places before the first digit.
	lead := max(1, places+1-keep)
	digits = append(bytes.Repeat([]byte("0"), lead), digits...)
	for keep += lead; len(digits) <= keep; {
		digits = append(digits, '0')
	}
	if digits[keep] >= '5' {
		i := keep - 1
		for ; digits[i] == '9'; i-- {
			digits[i] = '0'
		}
		digits[i]++
	}
	text := string(digits[:keep])
	return strings.TrimLeft(text[:keep-places], "0"), text[keep-places:]
}

// decimal gives a number's digits, and the power of ten of the first.
func decimal(value float64) (digits []byte, exponent int) {
	text := strconv.AppendFloat(make([]byte, 0, 24), value, 'e', precision-1, 64)
	exponent, _ = strconv.Atoi(string(text[precision+2:]))
	text[1] = text[0]
	return text[1 : precision+1], exponent
}

// fillWhole lays digits into their places from the right. The first place
// takes all that are left.
func fillWhole(tokens []token, digits string, grouped bool) string {
	places := countDigits(tokens)
	if zero := indexOf(tokens, '0'); countDigits(tokens[zero:]) > len(digits) {
		digits = strings.Repeat("0", countDigits(tokens[zero:])-len(digits)) + digits
	}
	var shown strings.Builder
	for _, t := range tokens {
		if !t.isDigit() {
			shown.WriteString(t.text())
			continue
		}
		for places--; len(digits) > places; {
			shown.WriteByte(digits[0])
			if digits = digits[1:]; grouped && len(digits)%3 == 0 && digits != "" {
				shown.WriteByte(',')
			}
		}
	}
	return shown.String()
}

// fillDecimals lays one digit into each place, less the optional zeros at the end.
func fillDecimals(tokens []token, digits string) string {
	var shown strings.Builder
	for _, t := range tokens {
		if !t.isDigit() {
			shown.WriteString(t.text())
			continue
		}
		if t.code == '0' || strings.Trim(digits, "0") != "" {
			shown.WriteByte(digits[0])
		}
		digits = digits[1:]
	}
	return shown.String()
}

func scientific(value float64, mantissa []token, e token, power []token) string {
	point := indexOf(mantissa, '.')
	// With several places before the point, the exponent is a multiple of their number.
	step := max(1, countDigits(mantissa[:point]))
	_, exponent := decimal(value)
	exponent -= (exponent%step + step) % step
	if whole, _ := round(value, -exponent, countDigits(mantissa[point:])); len(whole) > step {
		exponent += step
	}
	sign := strings.TrimPrefix(e.literal, "-")
	if exponent < 0 {
		sign = "-"
	}
	return fixed(value, -exponent, mantissa, false) + "E" + sign + fillWhole(power, strconv.Itoa(max(exponent, -exponent)), false)
}

// fraction takes the tokens on either side of the stroke.
func fraction(value float64, before, after []token) string {
	for len(before) > 0 && before[len(before)-1].isDigit() {
		before = before[:len(before)-1]
	}
	var pattern string
	for len(after) > 0 && (after[0].isDigit() || len(after[0].literal) == 1 && strings.ContainsAny(after[0].literal, "123456789")) {
		pattern, after = pattern+after[0].text(), after[1:]
	}
	whole, part := math.Modf(value)
	denominator, _ := strconv.ParseFloat(pattern, 64)
	if denominator == 0 {
		denominator = bestDenominator(part, math.Pow10(min(len(pattern), 4))-1)
	}
	numerator := math.Round(part * denominator)
	switch {
	case countDigits(before) == 0:
		whole, numerator = 0, numerator+whole*denominator
	case numerator == 0 || numerator == denominator:
		return strings.TrimSpace(fillWhole(before, general(math.Round(value)), false)) + fillWhole(after, "", false)
	}
	return fixed(whole, 0, before, false) + general(numerator) + "/" + general(denominator) + fillWhole(after, "", false)
}

// bestDenominator follows a continued fraction as far as the limit allows.
func bestDenominator(part, limit float64) float64 {
	previous, best := 0.0, 1.0
	for part > 1e-9 {
		var term float64
		term, part = math.Modf(1/part + 1e-12)
		if term*best+previous > limit {
			break
		}
		previous, best = best, term*best+previous
	}
	return best
}

// text is what a token shows where its code has no meaning.
func (t token) text() string {
	if t.code == 0 || t.code == 'G' {
		return t.literal
	}
	return string(t.code)
}

// indexOf gives len(tokens) if there is no such token.
func indexOf(tokens []token, code rune) int {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.code == code }); at >= 0 {
		return at
	}
	return len(tokens)
}

func countDigits(tokens []token) (n int) {
	for _, t := range tokens {
		if t.isDigit() {
			n++
		}
	}
	return n
}
