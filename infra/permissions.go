package infra

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/store/dynamo"
)

// grantPermissions names each action, where the CDK's grants would add many
// that are never used. `make test-aws` fails both for a call that is not
// allowed here and for a line here that no call needs. A URL that a function
// signs has that function's rights.
func (a *Attache) grantPermissions() {
	var (
		table     = *a.Table.TableArn()
		dueIndex  = table + "/index/" + dynamo.DueIndex
		bucket    = a.bucketARN("")
		originals = a.bucketARN("/" + store.OriginalsPrefix + "*")
		sidecars  = a.bucketARN("/" + store.SidecarsPrefix + "*")
		results   = a.bucketARN("/" + store.ResultsPrefix + "*")
		apiKey    = a.secretARN(a.apiKeyName())
		process   = *a.Process.FunctionArn()
	)
	for _, f := range []awslambda.Function{a.Upload, a.Process, a.Expand, a.Prune} {
		allow(f, "dynamodb:BatchGetItem dynamodb:PutItem dynamodb:DeleteItem dynamodb:ConditionCheckItem", table)
	}

	allow(a.Upload, "dynamodb:Query", table)
	allow(a.Upload, "s3:PutObject s3:ListMultipartUploadParts", originals)
	allow(a.Upload, "s3:GetObject", originals, sidecars)
	// Without ListBucket, S3 does not say that an object is missing.
	allow(a.Upload, "s3:ListBucket", bucket)
	allow(a.Upload, "lambda:InvokeFunction", process)
	allow(a.Upload, "secretsmanager:GetSecretValue", apiKey)

	allow(a.Process, "s3:GetObject s3:PutObject s3:DeleteObject", originals, sidecars)
	allow(a.Process, "s3:ListBucket", bucket)

	allow(a.Expand, "s3:GetObject", originals, sidecars, results)
	allow(a.Expand, "s3:PutObject", results)
	allow(a.Expand, "s3:ListBucket", bucket)
	allow(a.Expand, "lambda:InvokeFunction", process)
	allow(a.Expand, "secretsmanager:GetSecretValue", apiKey)

	allow(a.Prune, "dynamodb:Query", table, dueIndex)
	// HeadObject counts as GetObject.
	allow(a.Prune, "s3:GetObject s3:AbortMultipartUpload", originals)
	allow(a.Prune, "s3:DeleteObject", originals, sidecars, results)
	allow(a.Prune, "s3:ListBucket s3:ListBucketMultipartUploads", bucket)
	allow(a.Prune, "lambda:InvokeFunction", process)
	// To finish a deployment.
	allow(a.Prune, "dynamodb:DescribeTable dynamodb:UpdateTable", table)
	if a.props.ExistingBucket != "" {
		allow(a.Prune, "s3:PutBucketNotification s3:PutBucketCORS", bucket)
	}

	if id := a.props.GeminiSecret; id != "" {
		a.allowSecret(id, a.Process, a.Prune)
	}
	excuse(a.scope, "IAM5", "Object keys are made at run time, so a grant can only name their prefix.",
		&cdknag.RegexAppliesTo{Regex: new(`/^Resource::arn:.*:s3:::.*\/(originals|sidecars|results)\/\*$/`)})
}

func allow(f awslambda.Function, actions string, resources ...string) {
	f.AddToRolePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Actions:   jsii.Strings(strings.Fields(actions)...),
		Resources: jsii.Strings(resources...),
	}))
}

// allowSecret takes a secret's name or full ARN. A CDK token is assumed to be a full ARN.
func (a *Attache) allowSecret(id string, functions ...awslambda.Function) {
	if !strings.HasPrefix(id, "arn:") && !isToken(id) {
		id = a.secretARN(id)
	}
	for _, f := range functions {
		allow(f, "secretsmanager:GetSecretValue", id)
	}
}

// secretARN allows for the six characters that Secrets Manager adds to a name.
func (a *Attache) secretARN(name string) string {
	return *awscdk.Stack_Of(a.scope).FormatArn(&awscdk.ArnComponents{
		Service: new("secretsmanager"), Resource: new("secret"), ResourceName: new(name + "-??????"),
		ArnFormat: awscdk.ArnFormat_COLON_RESOURCE_NAME,
	})
}
