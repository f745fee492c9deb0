package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/infra"
	"github.com/attache/attache/internal/config"
)

type choices struct {
	infra.Props
	stackName string
}

// readContext takes the settings from cdk.json and from -c, which gives every
// value as a string. It refuses a name that it does not know: a misspelt
// retain_days would otherwise delete files in silence.
func readContext(context map[string]any) (choices, error) {
	c := choices{stackName: "Attache", Settings: map[string]string{}}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(context)) {
		if belongsToCDK(name) {
			continue
		}
		if err := c.set(name, asText(context[name])); err != nil {
			errs = append(errs, fmt.Errorf("setting %s: %w", name, err))
		}
	}
	return c, errors.Join(errs...)
}

// belongsToCDK recognises the CDK's own context keys: feature flags and look-ups have a
// colon, and the cdk command's keys have hyphens. A key that resembles one of our settings is
// not the CDK's.
func belongsToCDK(name string) bool {
	_, near := config.Resembles(config.EnvName(name))
	_, nearWithPrefix := config.Resembles(name)
	return strings.ContainsAny(name, ":/@-") && !near && !nearWithPrefix
}

func (c *choices) set(name, value string) (err error) {
	switch name {
	case "stack_name":
		if c.stackName = value; !regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,127}$`).MatchString(value) {
			return fmt.Errorf("%q is not letters, digits and hyphens, with a letter first", value)
		}
	case "architecture":
		c.Architecture = value
	case "alarm_email":
		c.AlarmEmail = value
	case "gemini_secret":
		c.GeminiSecret = value
	case "transcribe_secret":
		c.TranscribeSecret = value
	case "describe_secret":
		c.DescribeSecret = value
	case "zips":
		c.Zips = value
	case "existing_bucket":
		c.ExistingBucket = value
	case "existing_table":
		c.ExistingTable = value
	case "memory_mb":
		c.MemoryMB, err = positive(value)
	case "log_retention_days":
		c.LogRetentionDays, err = positive(value)
	case "requests_per_second":
		c.RequestsPerSecond, err = positive(value)
	default:
		c.Settings[name] = value
	}
	return err
}

// positive refuses 0, which Props would take for the default.
func positive(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a whole number above 0", value)
	}
	return n, nil
}

// asText writes a JSON value as the environment would carry it: a list of
// words with commas, and anything else but a string as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	var words []string
	if json.Unmarshal(encoded, &words) == nil && len(words) > 0 {
		return strings.Join(words, ",")
	}
	return string(encoded)
}
