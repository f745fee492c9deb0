package expand

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/wire"
)

// task is a task that the plan has asked for, with what the call has learnt about it.
type task struct {
	ledger.Task
	asked     offer.Task
	method    job.Method
	place     store.Place
	rendition media.Rendition

	outcome *media.Rendered
	status  ledger.TaskStatus
	failed  bool
}

// outcomes returns the outcome of each task, and first has process do the tasks that
// have no outcome yet. While a task is under way or failing, and not yet overdue, it
// fails with not_ready or unavailable.
func (c *call) outcomes(ctx context.Context, asked []offer.Task) (offer.Outcomes, error) {
	tasks := make([]*task, len(asked))
	for i, a := range asked {
		method, err := job.MethodOf(a.Rendition.Form)
		if err != nil {
			return nil, err
		}
		place := c.place(a.FileID)
		r := method.Current(a.Rendition, place.Bundle, c.started)
		tasks[i] = &task{Task: method.Task(r, place.Bundle), asked: a, method: method, place: place, rendition: r}
	}
	missing, err := c.readOutcomes(ctx, tasks)
	if err != nil {
		return nil, err
	}
	// One job's failure cancels no other, so that each has its tries recorded.
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for _, batch := range batches(missing) {
		group.Go(func() error { return c.finish(ctx, batch) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	outcomes := make(offer.Outcomes, len(tasks))
	for _, t := range tasks {
		if outcomes[t.asked], err = t.result(c.files[t.asked.FileID].Name); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// readOutcomes reads the stored outcomes, and returns the tasks that have no outcome.
func (c *call) readOutcomes(ctx context.Context, tasks []*task) ([]*task, error) {
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for _, t := range tasks {
		group.Go(func() (err error) {
			t.outcome, err = job.ReadOutcome(ctx, c.Objects, t.place.Rendition(t.rendition))
			return err
		})
	}
	err := group.Wait()
	return those(tasks, func(t *task) bool { return t.outcome == nil }), err
}

func those(tasks []*task, keep func(*task) bool) []*task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return !keep(t) })
}

// batches puts a file's quick tasks together, so that one job reads the file once.
// A slow task would hold them up, so it has a job of its own.
func batches(tasks []*task) (all [][]*task) {
	ofFile := map[string]int{}
	for _, t := range tasks {
		if i, begun := ofFile[t.asked.FileID]; begun && t.Quick {
			all[i] = append(all[i], t)
			continue
		}
		if t.Quick {
			ofFile[t.asked.FileID] = len(all)
		}
		all = append(all, []*task{t})
	}
	for _, batch := range all { // those of one form read the same object
		slices.SortStableFunc(batch, func(a, b *task) int { return cmp.Compare(a.rendition.Form, b.rendition.Form) })
	}
	return all
}

func (t *task) result(name string) (media.Rendered, error) {
	switch {
	case t.outcome != nil:
		return *t.outcome, nil
	case t.status.Gone:
		return job.LostOutcome(), nil
	case t.status.Overdue, t.status.PutOff:
		return media.Rendered{Overdue: t.status.Overdue, PutOff: t.status.PutOff}, nil
	// An engine's failed task gives not_ready instead, which clients wait out. If the
	// engine keeps failing, the task is soon overdue.
	case t.failed && t.Activity == "":
		problem := wire.NewProblem(http.StatusServiceUnavailable, wire.CodeUnavailable, "%s: %s failed; the next call tries again", name, t.method.Work)
		problem.RetryAfter = 5
		return media.Rendered{}, problem
	default:
		return media.Rendered{}, notReady(name, "the service is still "+t.method.Work, 2)
	}
}

// finish tries a batch, and waits for those of its tasks whose lease another
// caller has.
func (c *call) finish(ctx context.Context, batch []*task) error {
	first := true
	return c.Records.Await(ctx, batch[0].place.User, c.timeForTasks(), func() (_ bool, err error) {
		if !first {
			if batch, err = c.readOutcomes(ctx, batch); err != nil || len(batch) == 0 {
				return true, err
			}
		}
		first = false
		batch, err = c.claimAndTry(ctx, batch)
		return len(batch) == 0 || c.timeForTasks() < time.Second, err
	})
}

// claimAndTry returns the tasks that are left to wait for.
func (c *call) claimAndTry(ctx context.Context, batch []*task) ([]*task, error) {
	// Wait for a turn before taking the lease, which would block other callers during
	// the wait.
	c.turns <- struct{}{}
	inTime, claim := c.timeForTasks() >= time.Second, store.Update[[]ledger.TaskStatus]
	if inTime {
		defer func() { <-c.turns }()
	} else { // the job might not be sent, so only look
		<-c.turns
		claim = store.View[[]ledger.TaskStatus]
	}
	statuses, err := claim(ctx, c.Records, batch[0].place.User, func(tx *ledger.Tx) (statuses []ledger.TaskStatus, _ error) {
		for _, t := range batch {
			statuses = append(statuses, tx.ClaimTask(t.Task))
		}
		return statuses, nil
	})
	if err != nil {
		return nil, err
	}
	for i, t := range batch {
		t.status = statuses[i]
	}
	leased := those(batch, func(t *task) bool { return t.status == ledger.TaskStatus{} })
	if due := those(batch, func(t *task) bool { return t.status.Try }); inTime && len(due) > 0 {
		err = c.try(ctx, due)
	}
	return leased, err
}

// timeForTasks is how long the call can still wait. It is 0 once a job has been
// throttled, so that the call ends and frees Lambda concurrency for the job.
func (c *call) timeForTasks() time.Duration {
	if c.throttled.Load() {
		return 0
	}
	return taskWait - time.Since(c.started)
}

// try runs one job for some tasks, for as long as the call can wait.
func (c *call) try(ctx context.Context, tasks []*task) error {
	j := job.Job{Kind: job.Render, User: tasks[0].place.User, File: tasks[0].asked.FileID, Rendition: tasks[0].rendition}
	for _, t := range tasks[1:] {
		j.More = append(j.More, t.rendition)
	}
	waiting, cancel := context.WithDeadline(ctx, c.started.Add(taskWait))
	defer cancel()
	failure := c.Runner.Run(waiting, j)
	record := (*ledger.Tx).FailTask
	switch {
	case errors.Is(failure, job.ErrThrottled):
		c.throttled.Store(true)
		return c.recordTries(ctx, j, tasks, (*ledger.Tx).ThrottleTask, nil)
	case failure != nil && waiting.Err() != nil:
		record, failure = (*ledger.Tx).LeaseTask, nil
	case failure == nil:
		record = nil
	}
	left, err := c.readOutcomes(context.WithoutCancel(ctx), tasks)
	switch {
	case len(left) == 0:
	case record != nil:
		err = errors.Join(err, c.recordTries(ctx, j, left, record, failure))
	case err == nil:
		err = c.afterFruitlessTry(ctx, left)
	}
	return err
}

// recordTries stores each try, so that a task that keeps failing becomes overdue and
// stops failing calls.
func (c *call) recordTries(ctx context.Context, j job.Job, tasks []*task, record func(*ledger.Tx, ledger.Task), failure error) error {
	if failure != nil {
		c.Log.WarnContext(ctx, "task failed", "user", j.User, "id", j.File, "form", tasks[0].rendition.Form, "error", failure)
	}
	for _, t := range tasks {
		t.failed = failure != nil
	}
	return c.Records.Apply(context.WithoutCancel(ctx), j.User, func(tx *ledger.Tx) {
		for _, t := range tasks {
			record(tx, t.Task)
		}
	})
}

// afterFruitlessTry finds out why a try left no outcome. Unless a task is put off
// or goes on, the file is gone or lost.
func (c *call) afterFruitlessTry(ctx context.Context, tasks []*task) (err error) {
	for _, t := range tasks {
		t.status, err = store.View(ctx, c.Records, t.place.User, func(tx *ledger.Tx) (ledger.TaskStatus, error) {
			goesOn, status := tx.GoesOn(t.Task), tx.ClaimTask(t.Task)
			status.Gone = !status.PutOff && !goesOn
			return status, nil
		})
		if err != nil {
			return err
		}
	}
	// Another try may have just ended an engine's task.
	_, err = c.readOutcomes(ctx, those(tasks, func(t *task) bool { return t.status.Gone && t.Activity != "" }))
	return err
}
