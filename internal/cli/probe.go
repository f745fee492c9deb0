package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/probe"
	"github.com/attache/attache/pkg/wire"
)

// envModelKey is used only by the probe, so that it never sends a key that was meant
// for another host.
const envModelKey = "MODEL_API_KEY"

type probeOptions struct {
	url, format string
	maxTokens   int64
	yes         bool
}

func newProbe() *cobra.Command {
	var o probeOptions
	cmd := &cobra.Command{
		Use:   "probe HOST/MODEL",
		Short: "Try a model's profile on the real model",
		Long: `Send a few small requests at the edges of a model's profile, with the key in
$` + envModelKey + `. It says first what they may cost. It then prints which claims of the
profile held. If any did not, it prints a rule for $` + config.EnvName("profiles") + ` that
corrects them, and exits with status 1.`,
		Example: `  attache probe anthropic/claude-haiku-4-5
  attache probe llamacpp/my-model --url http://127.0.0.1:8080/v1`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeModel,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.url, "url", "", "the API's base URL (default: the host's public one, if it has one)")
	flags.StringVar(&o.format, "format", "", "the wire format (default: the model's)")
	flags.Int64Var(&o.maxTokens, "max-tokens", 16_000, "the most tokens in one request, and so the most context that is tried")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask before sending")
	return cmd
}

func (o probeOptions) run(cmd *cobra.Command, model string) error {
	p, err := o.probe(model)
	if err != nil {
		return usageError{err}
	}
	if !o.confirm(cmd, p) {
		return usagef("nothing was sent; answer y, or pass --yes")
	}
	out := cmd.OutOrStdout()
	p.Report = func(r probe.Result) {
		if r.Failure == "" {
			fmt.Fprintln(out, "held    "+r.What)
		} else {
			fmt.Fprintln(out, "failed  "+safeLine(r.What+": "+r.Failure))
		}
	}
	rule, err := p.Run(cmd.Context())
	if err != nil {
		return err
	}
	if rule == nil {
		fmt.Fprintln(out, "\nThe profile is right, as far as it was tried.")
		return nil
	}
	rules, err := json.Marshal([]any{rule})
	fmt.Fprintf(out, "\nAdd this to the profiles setting:\n%s\n", safeLine(string(rules)))
	return cmp.Or(err, errReported)
}

func (o probeOptions) probe(model string) (*probe.Probe, error) {
	settings, err := config.FromEnvironment()
	if err != nil {
		return nil, err
	}
	catalogue, err := settings.Catalogue()
	if err != nil {
		return nil, err
	}
	target, err := catalogue.Target(model, nil, wire.Format(o.format))
	if err != nil {
		return nil, err
	}
	endpoint := probe.Endpoint{URL: cmp.Or(o.url, probe.PublicURL(target.Host)), Key: strings.TrimSpace(os.Getenv(envModelKey))}
	switch base, err := url.Parse(endpoint.URL); {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, fmt.Errorf("--url must be the http or https address of the API on %s", target.Host)
	case o.url == "" && endpoint.Key == "":
		return nil, fmt.Errorf("set %s to your key for %s", envModelKey, target.Host)
	case o.maxTokens < 1000 || o.maxTokens > 10_000_000:
		return nil, fmt.Errorf("--max-tokens is %d, and must be from 1,000 to 10,000,000", o.maxTokens)
	}
	return &probe.Probe{Target: target, Endpoint: endpoint, MaxTokens: o.maxTokens}, nil
}

func (o probeOptions) confirm(cmd *cobra.Command, p *probe.Probe) bool {
	requests, tokens := p.Cost()
	price := "No price is listed for this model."
	if p.Target.Price > 0 {
		price = fmt.Sprintf("At the listed price, that is about %.2f US dollars.", max(float64(tokens)*p.Target.Price/1e6, 0.01))
	}
	w := cmd.ErrOrStderr()
	fmt.Fprintf(w, "This sends up to %d requests, with up to %s tokens in all, to %s. %s\n", requests, thousands(int(tokens)), safeLine(p.Endpoint.URL), price)
	if o.yes {
		return true
	}
	fmt.Fprint(w, "Go on? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // No answer is a no.
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "y" || line == "yes"
	case <-cmd.Context().Done():
		return false
	}
}
