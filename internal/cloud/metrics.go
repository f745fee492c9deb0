package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/attache/attache/internal/observe"
)

// Where the metrics appear in CloudWatch. The dimension's value is that of
// EnvDeployment.
const (
	MetricNamespace = "Attache"
	MetricDimension = "Deployment"
)

// metrics adds up an invocation's counts, and writes them as one log line in
// CloudWatch's embedded metric format. A count of zero is left out, because a
// metric is billed for the hours in which it has data.
type metrics struct {
	out        io.Writer
	deployment string

	mu     sync.Mutex
	counts map[observe.Metric]int
}

func newMetrics(out io.Writer, deployment string) *metrics {
	return &metrics{out: out, deployment: cmp.Or(deployment, "unnamed"), counts: map[observe.Metric]int{}}
}

func (m *metrics) count(_ context.Context, metric observe.Metric, n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if n != 0 {
		m.counts[metric] += n
	}
}

func (m *metrics) flush(ctx context.Context) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.counts) == 0 {
		return
	}
	type object = map[string]any
	line := object{MetricDimension: m.deployment, "request_id": observe.RequestID(ctx)}
	var declared []object
	for metric, n := range m.counts {
		line[string(metric)] = n
		declared = append(declared, object{"Name": metric, "Unit": "Count"})
	}
	line["_aws"] = object{
		"Timestamp": time.Now().UnixMilli(),
		"CloudWatchMetrics": []object{
			{"Namespace": MetricNamespace, "Dimensions": [][]string{{MetricDimension}}, "Metrics": declared},
		},
	}
	_ = json.NewEncoder(m.out).Encode(line) // a failed log has nowhere to be reported
	clear(m.counts)
}
