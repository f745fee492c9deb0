// Package profile says what a model on a host takes, and what that costs.
package profile

import (
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

//go:embed profiles.json
var builtIn []byte

// Catalogue holds the model profiles. It is safe for concurrent use.
//
// A profile is made by a cascade: every rule that matches a model applies in
// turn, the operator's last, and changes only the fields that it names.
type Catalogue struct {
	hosts []host
	rules []rule
	// builtIn counts the rules that are not the operator's.
	builtIn int
}

type rule struct {
	selector
	// Settings holds the rule's other members, which are fields of a profile.
	Settings jsontext.Value `json:",embed"`
}

// selector says what a rule applies to. A list that is empty matches anything.
type selector struct {
	Hosts   []string      `json:"hosts"`
	Models  []string      `json:"models"`
	Formats []wire.Format `json:"formats"`
	// Like starts from another model's profile, for a name that hides its model.
	Like string `json:"like"`
	// Trait marks a rule that sets too little for its models to count as known.
	Trait bool `json:"trait"`
	// Listed marks the place in the cascade of what the public catalogues list.
	Listed bool `json:"listed"`
	// Examples are the names under which the rule's models are listed.
	Examples []string `json:"examples"`
	Source   string   `json:"source"`
}

// Load returns the built-in profiles, changed by an operator's JSON: a list of
// rules, or "" for none.
func Load(overrides string) (*Catalogue, error) {
	c := Catalogue{hosts: builtInHosts()}
	if err := json.Unmarshal(builtIn, &c.rules); err != nil {
		return nil, fmt.Errorf("built-in profiles: %w", err)
	}
	if c.builtIn = len(c.rules); strings.TrimSpace(overrides) == "" {
		return &c, nil
	}
	var added []rule
	if err := json.Unmarshal([]byte(overrides), &added); err != nil {
		return nil, fmt.Errorf(`profiles: want a JSON list of rules, such as [{"models":["my-model"],"vision":true}]: %w`, err)
	}
	for i, r := range added {
		if err := c.add(r); err != nil {
			return nil, fmt.Errorf("profiles: rule %d: %w", i+1, err)
		}
	}
	return &c, nil
}

func (c *Catalogue) add(r rule) error {
	if err := c.defineHosts(r); err != nil {
		return err
	}
	if err := c.check(r); err != nil {
		return err
	}
	if r.Like != "" {
		like, err := c.parseModel(r.Like)
		if err != nil {
			return fmt.Errorf("like: %w", err)
		}
		if _, match := c.profile(like, ""); match == unknown {
			return fmt.Errorf("like: %q has no profile", r.Like)
		}
	}
	c.rules = append(c.rules, r)
	return nil
}

func (c *Catalogue) check(r rule) error {
	if len(r.Hosts)+len(r.Models) == 0 {
		return errors.New("it needs hosts or models")
	}
	for _, format := range r.Formats {
		if !slices.Contains(formats(), format) {
			return fmt.Errorf("format %q is not one of %s", format, wording.List(formats()))
		}
	}
	for _, pattern := range r.Models {
		if _, err := path.Match(flatten(pattern), ""); err != nil {
			return fmt.Errorf("models: %q: %w", pattern, err)
		}
		// A maker's name can be a host's too, as in groq/openai/gpt-oss-20b.
		if name, err := c.parseModel(pattern); err == nil && len(r.Hosts) == 0 && name.host.kin == "" {
			return fmt.Errorf("models: %q: %s goes in hosts, and only the rest in models", pattern, name.host.name)
		}
	}
	for _, example := range r.Examples {
		if _, err := c.parseModel(example); err != nil {
			return fmt.Errorf("examples: %w", err)
		}
	}
	p := profile{Quotas: noQuotas()}
	if err := r.applyTo(&p); err != nil {
		return err
	}
	return p.check()
}

func (r rule) applyTo(p *profile) error {
	if len(r.Settings) == 0 {
		return nil
	}
	return decodeStrictly(r.Settings, p)
}

func decodeStrictly(data []byte, into any) error {
	return json.Unmarshal(data, into, json.RejectUnknownMembers(true))
}

// matches applies a rule for a related host (see host.kin) only if the rule is built in.
func (s *selector) matches(m modelName, format wire.Format, builtIn bool) bool {
	return (len(s.Hosts) == 0 || slices.Contains(s.Hosts, m.host.name) || builtIn && slices.Contains(s.Hosts, m.host.kin)) &&
		(len(s.Formats) == 0 || slices.Contains(s.Formats, format)) &&
		(len(s.Models) == 0 || slices.ContainsFunc(s.Models, m.matches))
}

// certainty says how surely a profile is a model's own.
type certainty int

const (
	unknown certainty = iota
	// guessed is for a model that only looks like one of a family.
	guessed
	exact
)

func (s *selector) certainty(m modelName, builtIn bool) certainty {
	switch {
	case s.Trait || len(s.Models) == 0:
		return unknown
	case slices.ContainsFunc(s.Examples, func(name string) bool { return flatten(name) == flatten(m.host.name+"/"+m.spellings[0]) }):
		return exact
	case builtIn && (m.host.kin != "" && !slices.Contains(s.Hosts, m.host.name) || !slices.ContainsFunc(s.Models, m.isNamedBy)):
		return guessed
	}
	return exact
}

// profile runs the cascade.
func (c *Catalogue) profile(m modelName, format wire.Format) (p profile, match certainty) {
	listed, isListed := m.listing()
	if isListed {
		match = exact
	}
	var matching []*rule
	p.Quotas = noQuotas()
	for i := len(c.rules) - 1; i >= 0; i-- {
		r := &c.rules[i]
		if !r.matches(m, format, i < c.builtIn) {
			continue
		}
		matching, match = append(matching, r), max(match, r.certainty(m, i < c.builtIn))
		if r.Like != "" {
			like, _ := c.parseModel(r.Like) // Load has checked it.
			p, _ = (&Catalogue{c.hosts, c.rules[:i], c.builtIn}).profile(like, format)
			match = exact
			break
		}
	}
	for _, r := range slices.Backward(matching) {
		if r.Listed && isListed {
			listed.applyTo(&p)
		}
		_ = r.applyTo(&p) // Load has checked the operator's, and a test the rest.
	}
	return p, match
}

// Targets lists the profiles, each as the target of an example model.
func (c *Catalogue) Targets() []Target {
	var targets []Target
	for _, r := range c.rules {
		for _, example := range r.Examples {
			if target, err := c.Target(example, nil, ""); err == nil {
				targets = append(targets, target)
			}
		}
	}
	slices.SortStableFunc(targets, func(a, b Target) int {
		return c.hostIndex(a.Host) - c.hostIndex(b.Host)
	})
	return targets
}
