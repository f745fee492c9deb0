package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const maxFallbacks = 8

// Target is a model, with any fallbacks that must accept the same parts. It
// takes only what all of them take.
type Target struct {
	// Name is the model's, as it was given.
	Name   string
	Host   string
	Format wire.Format
	// Unknown names the models that got the cautious profile.
	Unknown []string

	abilities abilities
	quotas    quotas
	// rates has an entry for each model; a file costs what the dearest asks.
	rates []rates
}

// Target looks up a host/model name and its fallbacks. An empty format is the
// model's usual one. The error is a *wire.Problem.
func (c *Catalogue) Target(model string, fallbacks []string, format wire.Format) (Target, error) {
	if format != "" && !slices.Contains(formats(), format) {
		return Target{}, wire.Invalid("format", "%.80q is not one of %s", format, list(formats()))
	}
	if len(fallbacks) > maxFallbacks {
		return Target{}, wire.Invalid("fallbacks", "there are %d, and the limit is %d", len(fallbacks), maxFallbacks)
	}
	name, err := parseModel(model)
	if err != nil {
		return Target{}, wire.Invalid("model", "%v", err)
	}
	if format == "" {
		usual, _ := c.profile(name, "")
		format = usual.Format
	}
	t := Target{Name: model, Host: name.host, Format: format, quotas: noQuotas()}
	t.include(c, model, name)
	for i, fallback := range fallbacks {
		if name, err = parseModel(fallback); err != nil {
			return Target{}, wire.Invalid("fallbacks["+strconv.Itoa(i)+"]", "%v", err)
		}
		t.include(c, fallback, name)
	}
	return t, nil
}

func (t *Target) include(c *Catalogue, given string, name modelName) {
	p, known := c.profile(name, t.Format)
	if !known {
		t.Unknown = append(t.Unknown, given)
	}
	p.confine(t.Format)
	if len(t.rates) == 0 {
		t.abilities = p.abilities
	} else {
		t.abilities.narrow(p.abilities)
	}
	t.quotas.narrow(p.quotas)
	t.rates = append(t.rates, p.rates)
}

// Cites reports whether PDFs go with citations, without which Claude on
// Converse gets only their text.
func (t Target) Cites() bool { return t.abilities.Citations }

// Spaced reports whether [Spacer] must precede a message of moved pieces.
func (t Target) Spaced() bool { return t.abilities.Spacer }

// Sees reports whether the target takes images.
func (t Target) Sees() bool { return t.abilities.Vision && t.quotas.Images > 0 }

func (t Target) takesPDF() bool {
	return t.abilities.PDF && !t.abilities.citesUnevenly && t.quotas.Documents > 0 && t.quotas.Pages > 0
}

// Limits gives the target's limits, with a count of 0 for what it does not take.
func (t Target) Limits() wire.Limits {
	q := t.quotas
	limits := wire.Limits{
		ContextTokens: limited[int](q.ContextTokens), RequestBytes: limited[int64](q.RequestBytes),
		Images: new(0), Documents: new(0), AudioFiles: new(0), VideoFiles: new(0),
	}
	if t.Sees() {
		limits.Images = limited[int](q.Images)
		limits.ImageBytes, limits.ImagePixels = limited[int64](q.ImageBytes), limited[int](q.ImagePixels)
	}
	if t.takesPDF() {
		limits.Documents = limited[int](q.Documents)
		limits.DocumentBytes, limits.Pages = limited[int64](q.DocumentBytes), limited[int](q.Pages)
	}
	if t.extensions(media.KindAudio) != "" {
		limits.AudioFiles = limited[int](q.AudioFiles)
	}
	if t.extensions(media.KindVideo) != "" {
		limits.VideoFiles = limited[int](q.VideoFiles)
	}
	return limits
}

func limited[N int | int64](limit int64) *N {
	if limit >= unlimited {
		return nil
	}
	return new(N(limit))
}

// Delivery says how a file would reach the target if it were the only one.
func (t Target) Delivery(file File, env Env) wire.Delivery {
	req := wire.ExpandRequest{Refs: []wire.Ref{{ID: file.ID}}}
	return newPlan(t, req, map[string]File{file.ID: file}, env).items(nil)[0].Delivery
}

// RefusesFile returns why the target could not use a file in any form, or nil.
func (t Target) RefusesFile(file File, env Env) *media.Refusal {
	forms := newScope(t, wire.ExpandRequest{}, env).mention(file).ladder()
	if forms[0].as != wire.AsNote {
		return nil
	}
	refusal := media.Refuse(media.UnsupportedMedia, "%s; %.100s takes %s", forms[0].why, t.Name, t.takes())
	for _, w := range file.Facts.Warnings {
		if w.Code == media.WarnLegacyFormat {
			refusal.Cause += ". " + w.Message
		}
	}
	return refusal
}

// Refuses is [Target.RefusesFile] for a file of unknown size, which is given
// the benefit of the doubt.
func (t Target) Refuses(facts media.Facts) *media.Refusal {
	return t.RefusesFile(File{Original: media.Object{Size: 1}, Facts: facts}, Env{})
}

// RefusesType returns why the target could use no file of a type, or nil.
func (t Target) RefusesType(typ media.Type) *media.Refusal { return t.Refuses(specimen(typ)) }

// specimen is the smallest and plainest file of a type.
func specimen(typ media.Type) media.Facts {
	if typ.Kind == media.KindOther {
		return media.Other(typ)
	}
	object := media.Object{Size: 1, Width: 1, Height: 1}
	return media.Facts{
		Kind: typ.Kind, MIME: typ.MIME, Width: 1, Height: 1, Pages: 1, Seconds: 1,
		Model: &object, Text: &media.Text{Whole: object, Lines: 1, Sent: media.Passage{Object: object}},
	}
}

// Accepted lists what the target can use of the kinds that limits admits.
func (t Target) Accepted(limits media.Limits, env Env) []wire.AcceptedMedia {
	accepted := []wire.AcceptedMedia{}
	s := newScope(t, wire.ExpandRequest{}, env)
	for _, kind := range media.Kinds() {
		most, admitted := limits.MaxBytes[kind]
		entry := wire.AcceptedMedia{Kind: kind, MaxBytes: min(most, s.largest(kind))}
		for _, typ := range media.Types(kind) {
			if as := s.mention(File{Facts: specimen(typ)}).ladder()[0].as; as != wire.AsNote {
				entry.As = as
				entry.Types = append(entry.Types, typ.MIME)
				entry.Extensions = append(entry.Extensions, typ.Extensions...)
			}
		}
		if admitted && entry.As != "" {
			accepted = append(accepted, entry)
		}
	}
	return accepted
}

// takes lists for a person what the target can use.
func (t Target) takes() string {
	var names []string
	if t.Sees() {
		names = append(names, "images")
	}
	names = append(names, "PDFs", "Office documents", "text files")
	if !t.Sees() && !t.takesPDF() {
		names[0] = "PDFs that have text"
	}
	for _, kind := range []media.Kind{media.KindAudio, media.KindVideo} {
		if extensions := t.extensions(kind); extensions != "" {
			names = append(names, string(kind)+" ("+extensions+")")
		}
	}
	return list(names)
}

// extensions lists the audio or video types that the target takes.
func (t Target) extensions(kind media.Kind) string {
	var extensions []string
	for _, typ := range media.Types(kind) {
		if t.abilities.Types[typ.MIME] != "" {
			extensions = append(extensions, typ.Extensions[0])
		}
	}
	return strings.Join(extensions, ", ")
}

// dearest is the highest of the models' costs.
func (t Target) dearest(cost func(*rates) int64) (most int64) {
	for i := range t.rates {
		most = max(most, cost(&t.rates[i]))
	}
	return most
}
