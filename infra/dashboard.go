package infra

import (
	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"
	"github.com/aws/jsii-runtime-go"

	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/observe"
)

// addDashboard stays within the 50 metrics of a free dashboard.
func (a *Attache) addDashboard(alarms []interfacesawscloudwatch.IAlarmRef) {
	slowest := &cw.MetricOptions{Statistic: cw.Stats_P(jsii.Number(99))}
	counts := func(title string, metrics ...observe.Metric) cw.IWidget {
		var lines []cw.IMetric
		for _, metric := range metrics {
			lines = append(lines, a.count(metric))
		}
		return graph(title, lines...)
	}
	cw.NewDashboard(a.scope, new("Dashboard"), &cw.DashboardProps{Widgets: &[]*[]cw.IWidget{
		{cw.NewAlarmStatusWidget(&cw.AlarmStatusWidgetProps{Title: new("Alarms"), Alarms: &alarms, Width: jsii.Number(24)})},
		{
			counts("Files", observe.Uploads, observe.FilesReady, observe.FilesRejected, observe.FilesRedriven),
			counts("Expansions", observe.Expansions, observe.Notes, observe.Outages),
			counts("Prune", cloud.PruneRuns, observe.FilesPruned, observe.BundlesPurged, observe.PruneFailures, observe.PruneUnfinished),
		},
		{
			graph("API", a.API.MetricCount(&cw.MetricOptions{Statistic: cw.Stats_SAMPLE_COUNT()}), a.API.MetricClientError(nil), a.API.MetricServerError(nil)),
			graph("Duration, p99", a.Expand.MetricDuration(slowest), a.Process.MetricDuration(slowest)),
			graph("Wait for process, p99", a.Process.Metric(new("AsyncEventAge"), slowest)),
		},
		{
			graph("Function errors", a.eachFunction("Errors", cw.Stats_SUM())...),
			graph("Instances at work", a.eachFunction("ConcurrentExecutions", cw.Stats_MAXIMUM())...),
			graph("Table units", a.Table.MetricConsumedReadCapacityUnits(nil), a.Table.MetricConsumedWriteCapacityUnits(nil)),
		},
	}})
}

func graph(title string, lines ...cw.IMetric) cw.IWidget {
	return cw.NewGraphWidget(&cw.GraphWidgetProps{Title: &title, Left: &lines, Width: jsii.Number(8)})
}

func (a *Attache) eachFunction(metric string, statistic *string) []cw.IMetric {
	var lines []cw.IMetric
	for _, f := range []awslambda.Function{a.Upload, a.Process, a.Expand, a.Prune} {
		lines = append(lines, f.Metric(&metric, &cw.MetricOptions{Statistic: statistic, Label: f.Node().Id()}))
	}
	return lines
}
