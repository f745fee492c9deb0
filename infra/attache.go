// Package infra is Attaché as a CDK construct, for any stack to embed. The
// app in infra/app deploys it as a stack of its own.
package infra

import (
	"path/filepath"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/attache/attache/infra/bundle"
)

// Attache is one deployment of the service. A backend needs API's endpoint and the right to
// read APIKey; a backend that may invoke Expand can act for any user.
type Attache struct {
	API    awsapigatewayv2.HttpApi
	APIKey awssecretsmanager.ISecret

	Upload, Process, Expand, Prune awslambda.Function

	Bucket awss3.IBucket
	Table  awsdynamodb.ITable
	// Failures holds the events that Process gave up on.
	Failures awssqs.Queue
	// Alarms is the topic that every alarm publishes to.
	Alarms awssns.Topic

	scope      constructs.Construct
	props      checkedProps
	bucketName *string
}

// New adds the service to scope. Its error names every invalid property.
func New(scope constructs.Construct, id string, props Props) (*Attache, error) {
	checked, err := props.check()
	if err != nil {
		return nil, err
	}
	buildDir := filepath.Join(*awscdk.Stage_Of(scope).Outdir(), "attache-"+checked.architecture.Name)
	if checked.Zips == "" {
		checked.Zips = buildDir
		if err := bundle.Build(checked.Zips, checked.architecture); err != nil {
			return nil, err
		}
	}
	a := &Attache{scope: constructs.NewConstruct(scope, &id), props: checked}
	if checked.ExistingBucket != "" {
		a.useExistingStorage()
	} else {
		a.addBucket()
		a.addTable()
		a.addAPIKey()
	}
	a.addFailureQueue()
	a.addFunctions()
	if err := a.addEngines(buildDir); err != nil {
		return nil, named("engines", err)
	}
	a.grantPermissions()
	a.addSpeech()
	a.addDescriber()
	a.notifyProcess()
	a.schedulePrune()
	a.addAPI()
	a.addAlarms()
	return a, nil
}

// excuse gives cdk-nag the reason why a rule does not apply to a construct.
func excuse(construct constructs.IConstruct, rule, reason string, findings ...any) {
	suppression := &cdknag.NagPackSuppression{Id: new("AwsSolutions-" + rule), Reason: &reason}
	if len(findings) > 0 {
		suppression.AppliesTo = &findings
	}
	cdknag.NagSuppressions_AddResourceSuppressions(construct, &[]*cdknag.NagPackSuppression{suppression}, new(true))
}

func duration(d time.Duration) awscdk.Duration {
	return awscdk.Duration_Seconds(jsii.Number(d.Seconds()))
}
