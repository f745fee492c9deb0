// Command app is the CDK app that cdk.json names: one stack, set up from CDK
// context.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"

	"github.com/attache/attache/infra"
)

func main() {
	app := awscdk.NewApp(nil)
	_, err := newStack(app)
	if err == nil {
		app.Synth(nil)
	}
	jsii.Close()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func newStack(app awscdk.App) (awscdk.Stack, error) {
	context, _ := app.Node().GetAllContext(nil).(map[string]any)
	chosen, err := readContext(context)
	if err != nil {
		return nil, err
	}
	stack := awscdk.NewStack(app, &chosen.stackName, &awscdk.StackProps{
		Description: new("Attache, the attachment service for LLM chat apps"),
	})
	service, err := infra.New(stack, "Service", chosen.Props)
	if err != nil {
		return nil, err
	}
	output := func(name, description string, value *string) {
		awscdk.NewCfnOutput(stack, &name, &awscdk.CfnOutputProps{Description: &description, Value: value})
	}
	// Not ApiEndpoint, which is the same address but fails a deployment to moto.
	output("Url", "The service's address, for ATTACHE_URL", new(strings.TrimSuffix(*service.API.Url(), "/")))
	output("ReadApiKey", "The command that prints the key, for ATTACHE_API_KEY", jsii.Sprintf(
		"aws secretsmanager get-secret-value --region %s --secret-id %s --query SecretString --output text",
		*stack.Region(), *service.APIKey.SecretArn()))
	output("ApiKeySecret", "The secret that holds the key; it outlives the stack", service.APIKey.SecretArn())
	output("ExpandFunction", "The function to invoke under IAM", service.Expand.FunctionName())
	output("PruneFunction", "The function to invoke for a prune run by hand", service.Prune.FunctionName())
	output("FailureQueue", "The queue of events that the process function failed on after all retries", service.Failures.QueueUrl())
	output("AlarmTopic", "The SNS topic to subscribe to for alarms", service.Alarms.TopicArn())
	output("Bucket", "The bucket of files; it outlives the stack", service.Bucket.BucketName())
	output("Table", "The table of records; it outlives the stack", service.Table.TableName())
	return stack, nil
}
