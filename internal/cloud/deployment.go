package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/store"
)

// DeploymentSource is the source of the event that follows a complete deployment.
const DeploymentSource = "aws.cloudformation"

// CORSRule is what the bucket lets browsers do with signed URLs.
func CORSRule(settings config.Settings) types.CORSRule {
	return types.CORSRule{
		AllowedOrigins: settings.AllowedOrigins,
		AllowedMethods: []string{http.MethodPut, http.MethodGet},
		AllowedHeaders: []string{"content-length", "content-type", "if-none-match"},
		MaxAgeSeconds:  new(int32(3600)),
	}
}

// finishDeployment does what the template cannot, if the event tells of a deployment.
// A scheduled run does none of this, since it may fall inside a deployment that is
// later rolled back.
func finishDeployment(ctx context.Context, f *Function, payload []byte) error {
	var event struct{ Source string }
	if err := json.Unmarshal(payload, &event); err != nil || event.Source != DeploymentSource {
		return err
	}
	err := protectTable(ctx, dynamodb.NewFromConfig(f.AWS), os.Getenv(EnvTable))
	if process := os.Getenv(EnvBucketNotifies); process != "" {
		err = errors.Join(err, connectBucket(ctx, s3.NewFromConfig(f.AWS), os.Getenv(EnvBucket), process, f.Settings))
	}
	if err != nil {
		return fmt.Errorf("finish the deployment: %w", err)
	}
	return nil
}

func protectTable(ctx context.Context, client *dynamodb.Client, table string) error {
	out, err := client.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &table})
	if err == nil && !aws.ToBool(out.Table.DeletionProtectionEnabled) {
		_, err = client.UpdateTable(ctx, &dynamodb.UpdateTableInput{TableName: &table, DeletionProtectionEnabled: new(true)})
	}
	return err
}

// connectBucket gives an existing bucket the notification and the CORS rule of this
// deployment, in place of those of an earlier deployment.
func connectBucket(ctx context.Context, client *s3.Client, bucket, processARN string, settings config.Settings) error {
	_, notificationErr := client.PutBucketNotificationConfiguration(ctx, &s3.PutBucketNotificationConfigurationInput{
		Bucket: &bucket,
		NotificationConfiguration: &types.NotificationConfiguration{LambdaFunctionConfigurations: []types.LambdaFunctionConfiguration{{
			Events:            []types.Event{types.EventS3ObjectCreated},
			LambdaFunctionArn: &processARN,
			Filter: &types.NotificationConfigurationFilter{Key: &types.S3KeyFilter{
				FilterRules: []types.FilterRule{{Name: types.FilterRuleNamePrefix, Value: new(store.OriginalsPrefix)}},
			}},
		}}},
	})
	_, corsErr := client.PutBucketCors(ctx, &s3.PutBucketCorsInput{
		Bucket: &bucket, CORSConfiguration: &types.CORSConfiguration{CORSRules: []types.CORSRule{CORSRule(settings)}},
	})
	return errors.Join(notificationErr, corsErr)
}
