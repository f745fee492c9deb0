package infra

import (
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/jsii-runtime-go"

	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/store/dynamo"
)

const day = 24 * time.Hour

// addBucket gives the bucket a name that is known before it exists. The bucket
// has to wait for the function that it notifies, and that function has to name
// the bucket. The stack's id keeps the name unique and hard to guess.
func (a *Attache) addBucket() {
	stackID := awscdk.Fn_Select(jsii.Number(2), awscdk.Fn_Split(new("/"), awscdk.Aws_STACK_ID(), nil))
	a.bucketName = jsii.Sprintf("attache-%s-%s", (*a.scope.Node().Addr())[2:10], *stackID)
	a.Bucket = awss3.NewBucket(a.scope, new("Bucket"), &awss3.BucketProps{
		BucketName:        a.bucketName,
		BlockPublicAccess: awss3.BlockPublicAccess_BLOCK_ALL(),
		ObjectOwnership:   awss3.ObjectOwnership_BUCKET_OWNER_ENFORCED,
		Encryption:        awss3.BucketEncryption_S3_MANAGED,
		EnforceSSL:        new(true),
		RemovalPolicy:     awscdk.RemovalPolicy_RETAIN,
		Cors: &[]*awss3.CorsRule{{
			AllowedOrigins: jsii.Strings(a.props.settings.AllowedOrigins...),
			AllowedMethods: &[]awss3.HttpMethods{awss3.HttpMethods_PUT, awss3.HttpMethods_GET},
			AllowedHeaders: jsii.Strings("content-length", "content-type", "if-none-match"),
			MaxAge:         jsii.Number(time.Hour.Seconds()),
		}},
		// Only prune may delete a file, since only the table knows its last
		// use. It deletes stored answers too, but those must go even if it stops.
		LifecycleRules: &[]*awss3.LifecycleRule{{Prefix: new(store.ResultsPrefix), Expiration: duration(day)}},
	})
	// A bucket that outlives the stack stays TLS-only.
	a.Bucket.Policy().ApplyRemovalPolicy(awscdk.RemovalPolicy_RETAIN)
	excuse(a.Bucket, "S1", "The functions write an audit line for each upload, expansion and deletion. "+
		"Server access logs would keep file names and signed URLs after a user is erased.")
}

// bucketARN names the bucket, or what is under it, without depending on it.
func (a *Attache) bucketARN(path string) string {
	return "arn:" + *awscdk.Aws_PARTITION() + ":s3:::" + *a.bucketName + path
}

func (a *Attache) addTable() {
	text := func(name string) *awsdynamodb.Attribute {
		return &awsdynamodb.Attribute{Name: &name, Type: awsdynamodb.AttributeType_STRING}
	}
	a.Table = awsdynamodb.NewTable(a.scope, new("Table"), &awsdynamodb.TableProps{
		PartitionKey:                     text(dynamo.PartitionKey),
		SortKey:                          text(dynamo.SortKey),
		BillingMode:                      awsdynamodb.BillingMode_PAY_PER_REQUEST,
		PointInTimeRecoverySpecification: &awsdynamodb.PointInTimeRecoverySpecification{PointInTimeRecoveryEnabled: new(true)},
		DeletionProtection:               new(true),
		RemovalPolicy:                    awscdk.RemovalPolicy_RETAIN,
	})
	a.Table.AddGlobalSecondaryIndex(&awsdynamodb.GlobalSecondaryIndexProps{
		IndexName:      new(dynamo.DueIndex),
		PartitionKey:   text(dynamo.DueShard),
		SortKey:        &awsdynamodb.Attribute{Name: new(dynamo.DueTime), Type: awsdynamodb.AttributeType_NUMBER},
		ProjectionType: awsdynamodb.ProjectionType_KEYS_ONLY,
	})
}

// A change to how the key is generated makes CloudFormation replace the key.
func (a *Attache) addAPIKey() {
	a.APIKey = awssecretsmanager.NewSecret(a.scope, new("ApiKey"), &awssecretsmanager.SecretProps{
		SecretName:  new(a.apiKeyName()),
		Description: new("The key with which backends call Attache"),
		GenerateSecretString: &awssecretsmanager.SecretStringGenerator{
			PasswordLength:     jsii.Number(48),
			ExcludePunctuation: new(true),
		},
	})
	excuse(a.APIKey, "SMG4", "The operator's backends hold this key, so a schedule would lock them out. "+
		"The previous key stays valid, which lets the operator rotate it with no outage.")
}

// apiKeyName lets the roles name the secret without referring to it, which a
// deployment to moto could not resolve.
func (a *Attache) apiKeyName() string { return *a.bucketName + "-api-key" }

func (a *Attache) addFailureQueue() {
	a.Failures = awssqs.NewQueue(a.scope, new("Failures"), &awssqs.QueueProps{
		Encryption:      awssqs.QueueEncryption_SQS_MANAGED,
		EnforceSSL:      new(true),
		RetentionPeriod: duration(14 * day),
	})
	excuse(a.Failures, "SQS3", "This is the dead-letter queue, and nothing consumes it.")
}
