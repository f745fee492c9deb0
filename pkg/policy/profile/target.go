package profile

import (
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const maxFallbacks = 8

// Target is a model, with any fallbacks that must accept the same parts. It
// takes only what all of them take.
type Target struct {
	// Name is the model's, as it was given.
	Name    string
	Host    string
	Format  wire.Format
	Dialect dialect.Dialect
	// Unknown names the models that got the cautious profile.
	Unknown []string
	// Guessed names those that only a wide pattern matched.
	Guessed []string
	// Price is in US dollars for a million input tokens, or 0 if it is not listed.
	Price float64

	Abilities Abilities
	Quotas    Quotas
	// Rates has an entry for each model; a file costs what the dearest asks.
	Rates []Rates

	// blind says that a model takes no images, whatever a request states.
	blind bool
}

// Target looks up a host/model name and its fallbacks. An empty format is the
// model's usual one. The error is a *wire.Problem.
func (c *Catalogue) Target(model string, fallbacks []string, format wire.Format) (Target, error) {
	if len(fallbacks) > maxFallbacks {
		return Target{}, wire.Invalid("fallbacks", "there are %d, and the limit is %d", len(fallbacks), maxFallbacks)
	}
	name, err := c.parseModel(model)
	if err != nil {
		return Target{}, wire.Invalid("model", "%v", err)
	}
	if format == "" {
		usual, _ := c.profile(name, "")
		format = usual.Format
	}
	t := Target{Name: model, Host: name.host.name, Format: format, Dialect: dialect.All()[format], Quotas: noQuotas()}
	if t.Dialect == nil {
		return Target{}, wire.Invalid("format", "%.80q is not one of %s", format, wording.List(formats()))
	}
	listed, _ := name.listing()
	t.Price = listed.price
	t.include(c, model, name)
	for i, fallback := range fallbacks {
		if name, err = c.parseModel(fallback); err != nil {
			return Target{}, wire.Invalid("fallbacks["+strconv.Itoa(i)+"]", "%v", err)
		}
		t.include(c, fallback, name)
	}
	return t, nil
}

func (t *Target) include(c *Catalogue, given string, name modelName) {
	p, match := c.profile(name, t.Format)
	switch match {
	case unknown:
		t.Unknown = append(t.Unknown, given)
	case guessed:
		t.Guessed = append(t.Guessed, given)
	}
	t.blind = t.blind || !p.Vision && !p.SelfHosted
	p.confine(t.Dialect.Traits())
	if len(t.Rates) == 0 {
		t.Abilities = p.Abilities
	} else {
		t.Abilities.narrow(p.Abilities)
	}
	t.Quotas.narrow(p.Quotas)
	t.Rates = append(t.Rates, p.Rates)
}

// StateVision accepts a request's statement that its models see images, which only the
// operator of a server can know. The error is a *wire.Problem.
func (t *Target) StateVision() error {
	if t.blind {
		return wire.Invalid("vision", "it can be stated only of self-hosted models; for another, add a rule to the profiles setting")
	}
	t.Abilities.Vision = true
	return nil
}

// Sees reports whether the target takes images.
func (t Target) Sees() bool { return t.Abilities.Vision && t.Quotas.Images > 0 }

// TakesPDF reports whether a PDF can be sent as a PDF.
func (t Target) TakesPDF() bool {
	return t.Abilities.PDF && !t.Abilities.CitesUnevenly && !t.Abilities.LacksCitations() && t.Quotas.Documents > 0 && t.Quotas.Pages > 0
}

// Limits gives the target's limits, with a count of 0 for what it does not take.
func (t Target) Limits() wire.Limits {
	q := t.Quotas
	limits := wire.Limits{
		ContextTokens: limited[int](q.ContextTokens), RequestBytes: limited[int64](q.RequestBytes),
		Images: new(0), Documents: new(0), AudioFiles: new(0), VideoFiles: new(0),
	}
	if t.Sees() {
		limits.Images = limited[int](q.Images)
		limits.ImageBytes, limits.ImagePixels = limited[int64](q.ImageBytes), limited[int](q.ImagePixels)
	}
	if t.TakesPDF() {
		limits.Documents = limited[int](q.Documents)
		limits.DocumentBytes, limits.Pages = limited[int64](q.DocumentBytes), limited[int](q.Pages)
	}
	if t.Extensions(dialect.Audio) != "" {
		limits.AudioFiles = limited[int](q.AudioFiles)
	}
	if t.Extensions(dialect.Video) != "" {
		limits.VideoFiles = limited[int](q.VideoFiles)
	}
	return limits
}

func limited[N int | int64](limit int64) *N {
	if limit >= Unlimited {
		return nil
	}
	return new(N(limit))
}

// Extensions lists the audio or video types that the target takes.
func (t Target) Extensions(block dialect.Block) string {
	var extensions []string
	for _, typ := range recordingTypes() {
		if blockOf(typ.MIME) == block && t.Abilities.Types[typ.MIME] != "" {
			extensions = append(extensions, typ.Extensions[0])
		}
	}
	return strings.Join(extensions, ", ")
}

// Dearest is the highest of the models' costs.
func (t Target) Dearest(cost func(*Rates) int64) (most int64) {
	for i := range t.Rates {
		most = max(most, cost(&t.Rates[i]))
	}
	return most
}
