package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/attache/attache/pkg/policy/wording"
)

// host is a place that serves models.
type host struct {
	name string
	// kin is another host, whose built-in rules apply to this one too.
	kin string
}

const (
	// anyMaker has the rules for the families of all makers.
	anyMaker = "openrouter"
	// anyServer has the rules for a server that someone runs themselves.
	anyServer = "compatible"
)

func builtInHosts() []host {
	return []host{
		{name: "anthropic"}, {name: "bedrock"}, {name: "vertex"}, {name: "openai"}, {name: "azure"}, {name: "gemini"},
		{name: anyMaker}, {"vercel", anyMaker}, {"groq", anyMaker}, {"xai", anyMaker}, {"mistral", anyMaker},
		{"deepseek", anyMaker}, {"together", anyMaker}, {"fireworks", anyMaker},
		{name: "ollama"}, {name: anyServer}, {"vllm", anyServer}, {"llamacpp", anyServer}, {"lmstudio", anyServer},
	}
}

// hostIndex is -1 for an unknown name.
func (c *Catalogue) hostIndex(name string) int {
	return slices.IndexFunc(c.hosts, func(h host) bool { return h.name == name })
}

// unknownHost names the nearest hosts, and the way to define one.
func (c *Catalogue) unknownHost(name string) error {
	name = fmt.Sprintf("%.40s", name)
	distance := func(h host) int {
		if strings.Contains(name, h.name) || len(name) > 2 && strings.Contains(h.name, name) {
			return 0
		}
		return levenshtein.ComputeDistance(name, h.name)
	}
	var nearest []string
	for _, h := range slices.SortedStableFunc(slices.Values(c.hosts), func(a, b host) int { return cmp.Compare(distance(a), distance(b)) })[:3] {
		nearest = append(nearest, h.name)
	}
	return fmt.Errorf(`host %q is unknown; the nearest are %s. Name any OpenAI-compatible server as %s/MODEL, or define the host in the profiles setting: [{"hosts":[%[1]q],"format":"openai-chat"}]`,
		name, wording.List(nearest), anyServer)
}

// defineHosts adds the unknown hosts that a rule names, if the rule gives their format.
func (c *Catalogue) defineHosts(r rule) error {
	var p profile
	_ = r.applyTo(&p) // The rule's check reports a mistake in it.
	for _, name := range r.Hosts {
		switch {
		case c.hostIndex(name) >= 0:
		case p.Format == "" && r.Like == "":
			return c.unknownHost(name)
		case name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "":
			return fmt.Errorf("host %q: a name has lower-case letters, digits, dots, dashes and underscores", name)
		default:
			c.hosts = append(c.hosts, host{name, anyServer})
		}
	}
	return nil
}
