package infra

import (
	"regexp"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/attache/attache/internal/cloud"
)

// addDescriber lets process reach the model that describes pictures, if any.
func (a *Attache) addDescriber() {
	if id := a.props.DescribeSecret; id != "" {
		setEnv(cloud.EnvDescribeSecret, &id, a.Process)
		a.allowSecret(id, a.Process)
	}
	model := a.props.settings.DescribeModel
	if model == "" || a.props.settings.DescribeURL != "" {
		return
	}
	bedrock := "arn:" + *awscdk.Aws_PARTITION() + ":bedrock:"
	switch {
	case strings.HasPrefix(model, "arn:"):
	// An inference profile's id is a model's id with a geography before it: us.provider.name.
	case regexp.MustCompile(`^[a-z-]+\.[a-z][a-z0-9]*\.[a-z]`).MatchString(model):
		model = bedrock + *awscdk.Aws_REGION() + ":" + *awscdk.Aws_ACCOUNT_ID() + ":inference-profile/" + model
	default:
		model = bedrock + *awscdk.Aws_REGION() + "::foundation-model/" + model
	}
	allow(a.Process, "bedrock:InvokeModel", model)
	if strings.Contains(model, "inference-profile/") {
		a.Process.AddToRolePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
			Actions:    jsii.Strings("bedrock:InvokeModel"),
			Resources:  jsii.Strings(bedrock + "*::foundation-model/*"),
			Conditions: &map[string]any{"StringEquals": map[string]any{"bedrock:InferenceProfileArn": model}},
		}))
		excuse(a.scope, "IAM5", "An inference profile picks its region, and the condition allows only calls through that profile.",
			&cdknag.RegexAppliesTo{Regex: new(`/^Resource::arn:.*:foundation-model\/\*$/`)})
	}
}
