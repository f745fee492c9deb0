package profile

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// modelName is a model as a caller names it.
type modelName struct {
	host host
	// spellings are the name as given and then, if they differ, without the
	// ARN, region, publisher or namespace around it.
	spellings []string
}

func (c *Catalogue) parseModel(name string) (modelName, error) {
	host, model, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), "/")
	if model == "" {
		return modelName{}, fmt.Errorf("%.80q is not host/model, such as openai/gpt-5.4 or ollama/qwen3", name)
	}
	known := c.hostIndex(host)
	if known < 0 {
		return modelName{}, c.unknownHost(host)
	}
	spellings := []string{flatten(model), flatten(path.Base(model))}
	if host == "bedrock" {
		spellings = append(spellings[:1], bedrockSpellings(model)...)
	}
	return modelName{host: c.hosts[known], spellings: slices.Compact(spellings)}, nil
}

// bedrockSpellings shortens us.anthropic.claude-x to anthropic.claude-x and claude-x,
// inside an ARN too. Only two sorts of ARN name their model. In any other ARN, what
// follows the slash is a name that someone chose.
func bedrockSpellings(id string) []string {
	if arn, inside, found := strings.Cut(id, "/"); found {
		if !strings.HasSuffix(arn, ":foundation-model") && !strings.HasSuffix(arn, ":inference-profile") {
			return nil
		}
		id = inside
	}
	spellings := []string{flatten(id)}
	for range 2 {
		prefix, rest, found := strings.Cut(id, ".")
		if !found || strings.ContainsAny(prefix, "0123456789") {
			break
		}
		id = rest
		spellings = append(spellings, flatten(id))
	}
	return spellings
}

func (m modelName) matches(pattern string) bool {
	pattern = flatten(pattern)
	return slices.ContainsFunc(m.spellings, func(spelling string) bool {
		matched, _ := path.Match(pattern, spelling)
		return matched
	})
}

// isNamedBy reports whether a pattern spells the model out, and leaves no more
// than a tag or a date to its last *. A range up to 9 stands for versions to come.
func (m modelName) isNamedBy(pattern string) bool {
	pattern = strings.TrimSuffix(pattern, "*")
	untagged, _, _ := strings.Cut(m.spellings[len(m.spellings)-1], ":")
	m.spellings = append([]string{withoutDate(untagged)}, m.spellings...)
	return !strings.Contains(pattern, "*") && !strings.Contains(pattern, "-9]") && m.matches(pattern)
}

// withoutDate removes the date of a snapshot, or the version that Vertex adds.
func withoutDate(id string) string {
	id, _, _ = strings.Cut(id, "@")
	for _, layout := range []string{"-2006-01-02", "-20060102"} {
		cut := max(len(id)-len(layout), 0)
		if _, err := time.Parse(layout, id[cut:]); err == nil {
			return id[:cut]
		}
	}
	return id
}

// flatten lets a pattern's * match slashes, and ignores case.
func flatten(name string) string {
	return strings.ReplaceAll(strings.ToLower(name), "/", "|")
}
