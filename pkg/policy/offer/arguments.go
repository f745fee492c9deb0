package offer

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// This file takes the values of a read's arguments as models write them.

// unset is true of what models write for an argument that they do not use.
func unset(value any) bool {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	case bool:
		return !v
	}
	return value == nil
}

func word(value any) string { return strings.ToLower(strings.TrimSpace(scalar(value))) }

// scalar gives a string or a number as text, and anything else as "".
func scalar(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case int, int64, json.Number:
		return fmt.Sprint(v)
	}
	return ""
}

// query gives the text of a search, which a model may also write as a list of keywords.
func query(value any) string {
	words := []string{scalar(value)}
	keywords, _ := value.([]any)
	for _, keyword := range keywords {
		words = append(words, scalar(keyword))
	}
	text := strings.Join(words, " ")
	return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), searchBytes)], ""))
}
