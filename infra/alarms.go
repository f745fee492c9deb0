package infra

import (
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatchactions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"
	"github.com/aws/jsii-runtime-go"

	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/observe"
)

// An alarm goes off when its metric reaches threshold in that many periods in a
// row. A period is five minutes unless the metric has another.
type alarm struct {
	id, meaning string
	metric      cw.IMetric
	threshold   float64
	periods     int
	// silence inverts the alarm: it goes off when the metric is below threshold, or has no data.
	silence bool
}

// alarms watch ten metrics in all, as many as CloudWatch watches for free.
// docs/operating.md says what to do about each.
func (a *Attache) alarms() []alarm {
	hourly := &cw.MetricOptions{Period: duration(time.Hour)}
	highest := &cw.MetricOptions{Statistic: cw.Stats_MAXIMUM()}
	return []alarm{
		{id: "ApiErrors", meaning: "The API is answering with 5xx.",
			metric: a.API.MetricServerError(nil), threshold: 5, periods: 1},
		{id: "Outages", meaning: "Calls are failing because the table, the bucket, Secrets Manager or the process function does not answer.",
			metric: a.count(observe.Outages), threshold: 5, periods: 1},
		{id: "Throttled", meaning: "Lambda is refusing calls for lack of concurrency.",
			metric: a.throttles(), threshold: 1, periods: 2},
		{id: "ProcessBehind", meaning: "Uploads wait five minutes or more to be prepared.",
			metric: a.Process.Metric(new("AsyncEventAge"), highest), threshold: float64((5 * time.Minute).Milliseconds()), periods: 2},
		{id: "ProcessFailures", meaning: "The failure queue holds events that the process function failed on after all retries.",
			metric: a.Failures.MetricApproximateNumberOfMessagesVisible(highest), threshold: 1, periods: 1},
		{id: "PruneStopped", meaning: "No prune run has finished for an hour, so nothing is being deleted.",
			metric: a.count(cloud.PruneRuns).With(hourly), threshold: 1, periods: 1, silence: true},
		{id: "PruneFailures", meaning: "Prune keeps failing on some records.",
			metric: a.count(observe.PruneFailures).With(hourly), threshold: 1, periods: 2},
		{id: "PruneBehind", meaning: "Prune keeps running out of time, so deletions are late.",
			metric: a.count(observe.PruneUnfinished).With(hourly), threshold: 3, periods: 2},
	}
}

func (a *Attache) count(metric observe.Metric) cw.Metric {
	return cw.NewMetric(&cw.MetricProps{
		Namespace:     new(cloud.MetricNamespace),
		MetricName:    new(string(metric)),
		DimensionsMap: &map[string]*string{cloud.MetricDimension: new(a.name())},
		Statistic:     cw.Stats_SUM(),
	})
}

func (a *Attache) throttles() cw.IMetric {
	return cw.NewMathExpression(&cw.MathExpressionProps{
		Label:      new("Throttles"),
		Expression: new("FILL(upload, 0) + FILL(process, 0) + FILL(expand, 0)"),
		UsingMetrics: &map[string]cw.IMetric{
			"upload":  a.Upload.MetricThrottles(nil),
			"process": a.Process.MetricThrottles(nil),
			"expand":  a.Expand.MetricThrottles(nil),
		},
	})
}

func (a *Attache) addAlarms() {
	a.addAlarmTopic()
	var added []interfacesawscloudwatch.IAlarmRef
	for _, spec := range a.alarms() {
		props := &cw.AlarmProps{
			AlarmDescription:   new(spec.meaning + " See " + spec.id + " in docs/operating.md."),
			Metric:             spec.metric,
			Threshold:          &spec.threshold,
			EvaluationPeriods:  jsii.Number(spec.periods),
			ComparisonOperator: cw.ComparisonOperator_GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
			TreatMissingData:   cw.TreatMissingData_NOT_BREACHING,
		}
		if spec.silence {
			props.ComparisonOperator, props.TreatMissingData = cw.ComparisonOperator_LESS_THAN_THRESHOLD, cw.TreatMissingData_BREACHING
		}
		alarm := cw.NewAlarm(a.scope, &spec.id, props)
		alarm.AddAlarmAction(awscloudwatchactions.NewSnsAction(a.Alarms))
		// By name, since moto cannot deploy a template that asks for its ARN.
		added = append(added, cw.Alarm_FromAlarmName(alarm, new("ByName"), alarm.AlarmName()))
	}
	a.addDashboard(added)
}

func (a *Attache) addAlarmTopic() {
	a.Alarms = awssns.NewTopic(a.scope, new("Alarms"), &awssns.TopicProps{EnforceSSL: new(true)})
	// The TLS rule replaces the default policy, under which CloudWatch publishes.
	a.Alarms.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(new("cloudwatch.amazonaws.com"), nil)},
		Actions:    jsii.Strings("sns:Publish"),
		Resources:  &[]*string{a.Alarms.TopicArn()},
		Conditions: &map[string]any{"StringEquals": map[string]any{"aws:SourceAccount": awscdk.Aws_ACCOUNT_ID()}},
	}))
	if a.props.AlarmEmail != "" {
		awssns.NewSubscription(a.scope, new("AlarmEmail"), &awssns.SubscriptionProps{
			Topic: a.Alarms, Protocol: awssns.SubscriptionProtocol_EMAIL, Endpoint: &a.props.AlarmEmail,
		})
	}
}
