package infra

import (
	"strings"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awseventstargets"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambdadestinations"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/jsii-runtime-go"

	"github.com/attache/attache/infra/bundle"
	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/store"
)

const pruneEvery = 15 * time.Minute

// addFunctions reserves no concurrency, since a new account has none to spare.
func (a *Attache) addFunctions() {
	// Mostly waiting, for the table or for a file to be ready.
	a.Upload = a.newFunction("Upload", leastMemoryMB, 29*time.Second)
	// Time to copy a long video to Gemini.
	a.Process = a.newFunction("Process", a.props.MemoryMB, 15*time.Minute)
	// One whole core, for encoding. Only a direct invocation can outlast the
	// API's 30 seconds.
	a.Expand = a.newFunction("Expand", min(1769, a.props.MemoryMB), time.Minute)
	// A run ends before the next begins.
	a.Prune = a.newFunction("Prune", leastMemoryMB, pruneEvery-time.Minute)

	setEnv(cloud.EnvAPIKeySecret, new(a.apiKeyName()), a.Upload, a.Expand)
	setEnv(cloud.EnvProcessFunction, a.Process.FunctionName(), a.Upload, a.Expand, a.Prune)
	setEnv(cloud.EnvFailureQueue, a.Failures.QueueUrl(), a.Process)
}

func setEnv(variable string, value *string, functions ...awslambda.Function) {
	for _, f := range functions {
		f.AddEnvironment(&variable, value, nil)
	}
}

func (a *Attache) newFunction(id string, memoryMB int, timeout time.Duration) awslambda.Function {
	environment := map[string]*string{
		cloud.EnvDeployment: new(a.name()),
		cloud.EnvTable:      a.Table.TableName(),
		cloud.EnvBucket:     a.bucketName,
	}
	if a.props.GeminiSecret != "" {
		environment[cloud.EnvGeminiSecret] = &a.props.GeminiSecret
	}
	for variable, value := range a.props.environment {
		environment[variable] = &value
	}
	// The CDK's own role would be allowed to write to every log group.
	role := awsiam.NewRole(a.scope, new(id+"Role"), &awsiam.RoleProps{
		AssumedBy: awsiam.NewServicePrincipal(new("lambda.amazonaws.com"), nil),
	})
	logs := a.newLogGroup(id + "Logs")
	logs.GrantWrite(role)
	architecture := awslambda.Architecture_X86_64()
	if a.props.architecture.Name == "arm64" {
		architecture = awslambda.Architecture_ARM_64()
	}
	return awslambda.NewFunction(a.scope, &id, &awslambda.FunctionProps{
		Runtime:      awslambda.Runtime_PROVIDED_AL2023(),
		Architecture: architecture,
		Code:         awslambda.Code_FromAsset(new(bundle.Path(a.props.Zips, strings.ToLower(id))), nil),
		Handler:      new("bootstrap"),
		MemorySize:   jsii.Number(memoryMB),
		Timeout:      duration(timeout),
		Environment:  &environment,
		Role:         role,
		LogGroup:     logs,
	})
}

// newLogGroup outlives the stack, as do the files that its audit lines refer to.
func (a *Attache) newLogGroup(id string) awslogs.LogGroup {
	group := awslogs.NewLogGroup(a.scope, &id, &awslogs.LogGroupProps{RemovalPolicy: outlivesStack})
	group.Node().DefaultChild().(awslogs.CfnLogGroup).SetRetentionInDays(jsii.Number(a.props.LogRetentionDays))
	return group
}

// name distinguishes this deployment from others in the account.
func (a *Attache) name() string {
	return *awscdk.Names_UniqueResourceName(a.scope, &awscdk.UniqueResourceNameOptions{MaxLength: jsii.Number(100), Separator: new("-")})
}

// notifyProcess sets the notification on the bucket itself. The CDK's usual way
// deploys one more function, which may change the notifications of any bucket.
func (a *Attache) notifyProcess() {
	permission := awslambda.NewCfnPermission(a.scope, new("Notify"), &awslambda.CfnPermissionProps{
		Action:        new("lambda:InvokeFunction"),
		FunctionName:  a.Process.FunctionArn(),
		Principal:     new("s3.amazonaws.com"),
		SourceAccount: awscdk.Aws_ACCOUNT_ID(),
		SourceArn:     new(a.bucketARN("")),
	})
	a.Process.ConfigureAsyncInvoke(&awslambda.EventInvokeConfigOptions{
		RetryAttempts: jsii.Number(2),
		MaxEventAge:   duration(time.Hour),
		OnFailure:     awslambdadestinations.NewSqsDestination(a.Failures),
	})
	if a.props.ExistingBucket != "" {
		// CloudFormation cannot change a bucket that the stack does not own, so prune sets the notification.
		setEnv(cloud.EnvBucketNotifies, a.Process.FunctionArn(), a.Prune)
		return
	}
	bucket := a.Bucket.Node().DefaultChild().(awss3.CfnBucket)
	bucket.Node().AddDependency(permission)
	bucket.SetNotificationConfiguration(&awss3.CfnBucket_NotificationConfigurationProperty{
		LambdaConfigurations: []any{&awss3.CfnBucket_LambdaConfigurationProperty{
			Event:    new("s3:ObjectCreated:*"),
			Function: a.Process.FunctionArn(),
			Filter: &awss3.CfnBucket_NotificationFilterProperty{S3Key: &awss3.CfnBucket_S3KeyFilterProperty{
				Rules: []any{&awss3.CfnBucket_FilterRuleProperty{Name: new("prefix"), Value: new(store.OriginalsPrefix)}},
			}},
		}},
	})
}

// schedulePrune retries nothing: the next run takes up what is left.
func (a *Attache) schedulePrune() {
	awsevents.NewRule(a.scope, new("Schedule"), &awsevents.RuleProps{
		Schedule: awsevents.Schedule_Rate(awscdk.Duration_Minutes(jsii.Number(pruneEvery.Minutes()))),
		Targets:  &[]awsevents.IRuleTarget{awseventstargets.NewLambdaFunction(a.Prune, nil)},
	})
	// This run finishes the deployment. It also stores the retention that was
	// deployed, before the next deployment can leave those settings out.
	awsevents.NewRule(a.scope, new("Deployed"), &awsevents.RuleProps{
		EventPattern: &awsevents.EventPattern{
			Source:     jsii.Strings(cloud.DeploymentSource),
			DetailType: jsii.Strings("CloudFormation Stack Status Change"),
			Detail: &map[string]any{
				"stack-id":       []*string{awscdk.Aws_STACK_ID()},
				"status-details": map[string]any{"status": jsii.Strings("CREATE_COMPLETE", "UPDATE_COMPLETE")},
			},
		},
		Targets: &[]awsevents.IRuleTarget{awseventstargets.NewLambdaFunction(a.Prune, nil)},
	})
	a.Prune.ConfigureAsyncInvoke(&awslambda.EventInvokeConfigOptions{RetryAttempts: jsii.Number(0), MaxEventAge: duration(pruneEvery)})
}
