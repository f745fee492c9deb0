package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/prune"
)

// PruneRuns counts the runs that ended, so that an alarm can tell when none do.
const PruneRuns observe.Metric = "PruneRuns"

// Prune is the handler of the prune function. An event of EventBridge asks for
// an ordinary run. An operator may send {"as_of": time, "dry_run": bool} instead.
func Prune(f *Function) Handler {
	return func(ctx context.Context, payload json.RawMessage) (any, error) {
		options, err := pruneOptions(payload)
		if err != nil {
			return nil, err
		}
		deploymentErr := finishDeployment(ctx, f, payload)
		// The retention is read for every run: a later deployment may have changed it.
		retention, err := f.Records.Retention(ctx, f.Settings.Stated, ledger.Retention{}, !options.DryRun)
		if err != nil {
			return nil, err
		}
		service := &prune.Service{Deps: f.Deps}
		service.Records = f.Records.Under(retention)
		report := service.Run(ctx, options)
		if err := errors.Join(deploymentErr, retention.Check()); err != nil {
			f.Log.ErrorContext(ctx, "prune failed", "error", err)
			if report.Failed++; !options.DryRun {
				f.Count(ctx, observe.PruneFailures, 1)
			}
		}
		f.Log.InfoContext(ctx, "pruned", "as_of", options.AsOf, "dry_run", options.DryRun, "retention", retention, "report", report)
		if !options.DryRun {
			f.Count(ctx, PruneRuns, 1)
		}
		return report, nil
	}
}

// pruneOptions makes a run with as_of a dry run unless dry_run says otherwise, since a
// date in the future deletes files early.
func pruneOptions(payload []byte) (prune.Options, error) {
	var event struct {
		AsOf   time.Time `json:"as_of"`
		DryRun *bool     `json:"dry_run"`
	}
	if err := json.Unmarshal(payload, &event); err != nil {
		return prune.Options{}, fmt.Errorf("want as_of in RFC 3339 and dry_run as true or false: %w", err)
	}
	options := prune.Options{AsOf: event.AsOf, DryRun: !event.AsOf.IsZero()}
	if event.DryRun != nil {
		options.DryRun = *event.DryRun
	}
	if options.AsOf.IsZero() {
		options.AsOf = time.Now()
	}
	return options, nil
}
