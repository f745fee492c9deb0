package config

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Names lists every setting.
func Names() []string {
	names := make([]string, len(settings))
	for i, s := range settings {
		names[i] = s.name
	}
	return names
}

// EnvName is the environment variable that carries a setting.
func EnvName(name string) string { return "ATTACHE_" + strings.ToUpper(name) }

// CheckNames names each variable of an environment that was probably meant as a
// setting, and would be ignored. Other variables may begin with ATTACHE_ too: clients,
// the stack and Kubernetes set such variables.
func CheckNames(environ []string) error {
	var errs []error
	for _, entry := range environ {
		variable, value, _ := strings.Cut(entry, "=")
		if name, near := Resembles(variable); near && variable != EnvName(name) && value != "" {
			errs = append(errs, fmt.Errorf("%s is not a setting; did you mean %s?", variable, EnvName(name)))
		}
	}
	return errors.Join(errs...)
}

// Resembles returns the setting whose variable is this one, but for case, punctuation
// and a typo or two.
func Resembles(variable string) (name string, near bool) {
	given := bare(variable)
	if !strings.HasPrefix(given, "at") { // APACHE_PROFILES is no slip
		return "", false
	}
	// The nearest setting wins, since two settings may be one typo apart.
	fewest, letters := 3, utf8.RuneCountInString(given)
	for _, s := range settings {
		wanted := bare(EnvName(s.name))
		// The distance is at least the difference in length, which is far quicker to find.
		if max(letters-len(wanted), len(wanted)-letters) >= fewest {
			continue
		}
		if slips := levenshtein.ComputeDistance(given, wanted); slips < fewest && slips <= len(s.name)/4 {
			name, fewest = s.name, slips
		}
	}
	if name != "" {
		return name, true
	}
	// The settings that delete files are also known by their first word.
	for word, name := range map[string]string{"retain": "retain_days", "retention": "retain_days", "unsent": "unsent_hours"} {
		if strings.HasPrefix(given, bare(EnvName(word))) {
			return name, true
		}
	}
	return "", false
}

func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
