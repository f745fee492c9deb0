// Package numfmt shows a cell's number as Excel's format codes say, except
// that dates and times always take the ISO 8601 order.
package numfmt

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Excel takes no longer code.
const maxCodeRunes = 255

// Format is a parsed format code. The zero Format is General.
type Format struct{ sections []section }

// section is what a code says for one range of numbers.
type section struct {
	// operator and operand are a condition such as [>=100].
	operator string
	operand  float64

	tokens []token
	// scale is the power of ten that percent signs and trailing commas apply.
	scale   int
	grouped bool
	clock   clock
}

// token is a literal, or else one of the codes 0 # ? . / E, or G for General.
type token struct {
	code    rune
	literal string
}

func (t token) isDigit() bool { return t.code == '0' || t.code == '#' || t.code == '?' }

// FirstCustom is the lowest number of a format that is not built in.
const FirstCustom = 164

// Builtin returns the format that a workbook may use by its number alone.
func Builtin(id int) Format {
	switch {
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58, id >= 71 && id <= 74, id == 81:
		return Parse("y-m-d")
	case id == 22, id == 77:
		return Parse("y-m-d h:mm")
	}
	// Excel spells out a currency format in the file; other writers mean dollars.
	return Parse(map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
		5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
		18: "h:mm", 19: "h:mm:ss", 20: "h:mm", 21: "h:mm:ss", 32: "h:mm", 33: "h:mm:ss", 34: "h:mm", 35: "h:mm:ss",
		37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: "#,##0;(#,##0);-", 42: "$#,##0;$(#,##0);$-", 43: "#,##0.00;(#,##0.00);-", 44: "$#,##0.00;$(#,##0.00);$-",
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
	}[id])
}

// Parse reads a format code. Unknown characters are taken as literal text.
func Parse(code string) Format {
	rest := []rune(code)
	if len(rest) == 0 || len(rest) > maxCodeRunes {
		return Format{}
	}
	sections := []section{{}}
	for len(rest) > 0 {
		if rest[0] == ';' {
			sections, rest = append(sections, section{}), rest[1:]
		} else {
			rest = sections[len(sections)-1].take(rest)
		}
	}
	for i := range sections {
		// Beside digits, letters are a unit that was left unquoted, as in 0.00 USD.
		if countDigits(sections[i].tokens) > 0 && !sections[i].clock.elapsed {
			sections[i].clock = clock{}
		}
	}
	// A last section that shows text, as the fourth always does, is not for numbers.
	if n := len(sections); n > 1 && strings.Contains(code[strings.LastIndexByte(code, ';'):], "@") {
		sections = sections[:n-1]
	}
	return Format{sections[:min(len(sections), 3)]}
}

// take reads one element of a code, and returns the rest.
func (s *section) take(code []rune) []rune {
	r, rest := code[0], code[1:]
	upper := strings.ToUpper(string(code[:min(len(code), len("General"))]))
	switch {
	case r == '"':
		literal, after, _ := strings.Cut(string(rest), `"`)
		s.addLiteral(literal)
		return []rune(after)
	case r == '[':
		inside, after, _ := strings.Cut(string(rest), "]")
		s.takeBracket(inside)
		return []rune(after)
	case r == '\\' && len(rest) > 0:
		s.addLiteral(string(rest[0]))
		return rest[1:]
	case (r == '_' || r == '*') && len(rest) > 0: // padding
		return rest[1:]
	case strings.HasPrefix(upper, "GENERAL"):
		s.tokens = append(s.tokens, token{code: 'G'})
		return code[len("General"):]
	case strings.HasPrefix(upper, "G/"): // General, in Chinese, Japanese or Korean
		s.tokens = append(s.tokens, token{code: 'G'})
		return []rune(strings.TrimLeftFunc(string(code[2:]), unicode.IsLetter))
	case strings.HasPrefix(upper, "S.0"):
		after := strings.TrimLeft(string(code[2:]), "0")
		s.clock.seconds, s.clock.decimals = true, min(len(string(code[2:]))-len(after), 3)
		return []rune(after)
	case strings.HasPrefix(upper, "AM/PM"):
		s.clock.hours = true
		return code[len("AM/PM"):]
	case strings.HasPrefix(upper, "E+"), strings.HasPrefix(upper, "E-"):
		s.tokens = append(s.tokens, token{code: 'E', literal: string(rest[0])})
		return rest[1:]
	case r == ',':
		s.takeComma(rest)
	case r == '%':
		s.scale += 2
		s.addLiteral("%")
	case r == '@':
		s.tokens = append(s.tokens, token{code: 'G'})
	case strings.ContainsRune("0#?./", r):
		s.tokens = append(s.tokens, token{code: r})
	default:
		s.clock.take(unicode.ToLower(r))
		s.addLiteral(string(r))
	}
	return rest
}

func (s *section) addLiteral(text string) { s.tokens = append(s.tokens, token{literal: text}) }

// takeComma reads a comma, which groups thousands between digits, and divides
// by a thousand after them.
func (s *section) takeComma(rest []rune) {
	switch {
	case len(s.tokens) == 0 || s.tokens[len(s.tokens)-1].code == 0:
		s.addLiteral(",")
	case len(rest) > 0 && token{code: rest[0]}.isDigit():
		s.grouped = true
	default:
		s.scale -= 3
	}
}

// takeBracket reads a currency, a condition or elapsed time, and drops a colour.
func (s *section) takeBracket(inside string) {
	switch operand := strings.TrimLeft(inside, "<=>"); {
	case strings.HasPrefix(inside, "$"):
		symbol, _, _ := strings.Cut(inside[1:], "-")
		s.addLiteral(symbol)
	case operand != inside:
		s.operator = strings.TrimSuffix(inside, operand)
		s.operand, _ = strconv.ParseFloat(strings.TrimSpace(operand), 64)
	case inside != "" && strings.Trim(inside, "hmsHMS") == "":
		s.clock.elapsed = true
		s.clock.take(unicode.ToLower(rune(inside[0])))
	}
}

// Show formats a number as a file stores it, and returns anything else as it
// is. Dates count their days from 1904 if date1904 is set.
func (f Format) Show(stored string, date1904 bool) string {
	if value, ok := parseFinite(stored); ok {
		return f.ShowNumber(value, date1904)
	}
	return stored
}

func parseFinite(stored string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	return value, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

// ShowNumber is Show for a finite number.
func (f Format) ShowNumber(value float64, date1904 bool) string {
	s, signed := f.sectionFor(value)
	switch {
	case s == nil:
		return general(value)
	case s.clock != clock{}:
		return s.clock.show(value, date1904)
	}
	shown := strings.TrimSpace(s.show(math.Abs(value)))
	if value >= 0 || !strings.ContainsAny(shown, "123456789") {
		return shown
	}
	// Colour is lost here, so a format that marks a loss by colour alone needs the sign too.
	if !signed || s != &f.sections[0] && shown == strings.TrimSpace(f.sections[0].show(-value)) {
		return "-" + shown
	}
	return shown
}

// sectionFor also reports whether the section is for negative numbers only,
// and so shows the sign in its own way.
func (f Format) sectionFor(value float64) (s *section, signed bool) {
	for i := range f.sections {
		s := &f.sections[i]
		operator, last := s.operator, i == len(f.sections)-1
		switch {
		case operator != "":
		case last:
			return s, i == 1 && f.sections[0].operator == ""
		case i == 1:
			operator = "<"
		case len(f.sections) == 2:
			operator = ">="
		default:
			operator = ">"
		}
		if value < s.operand && strings.Contains(operator, "<") ||
			value > s.operand && strings.Contains(operator, ">") ||
			value == s.operand && strings.Contains(operator, "=") {
			return s, s.operand <= 0 && (operator == "<" || operator == "<=")
		}
	}
	return nil, false
}
