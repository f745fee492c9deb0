package infra

import (
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/jsii-runtime-go"

	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/store/dynamo"
)

const day = 24 * time.Hour

// outlivesStack keeps a resource, unless the deployment that made it fails.
const outlivesStack = awscdk.RemovalPolicy_RETAIN_ON_UPDATE_OR_DELETE

// useExistingStorage refers to what an earlier deployment left.
func (a *Attache) useExistingStorage() {
	a.bucketName = &a.props.ExistingBucket
	a.Bucket = awss3.Bucket_FromBucketName(a.scope, new("ExistingBucket"), a.bucketName)
	a.Table = awsdynamodb.Table_FromTableName(a.scope, new("ExistingTable"), &a.props.ExistingTable)
	a.APIKey = awssecretsmanager.Secret_FromSecretNameV2(a.scope, new("ExistingApiKey"), new(a.apiKeyName()))
}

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
		RemovalPolicy:     outlivesStack,
		Cors:              &[]*awss3.CorsRule{corsRule(cloud.CORSRule(a.props.settings))},
		// Only prune may delete a file, since only the table knows its last use. Prune also
		// deletes stored responses and unfinished parts, but these rules remove those even if
		// prune stops running.
		LifecycleRules: &[]*awss3.LifecycleRule{
			{Prefix: new(store.ResultsPrefix), Expiration: duration(day)},
			{Prefix: new(store.OriginalsPrefix), AbortIncompleteMultipartUploadAfter: duration(7 * day)},
		},
	})
	// A bucket that outlives the stack stays TLS-only.
	a.Bucket.Policy().ApplyRemovalPolicy(outlivesStack)
	excuse(a.Bucket, "S1", "The functions write an audit line for each upload, expansion and deletion. "+
		"Server access logs would keep file names and signed URLs after a user is erased.")
}

func corsRule(rule s3types.CORSRule) *awss3.CorsRule {
	var methods []awss3.HttpMethods
	for _, method := range rule.AllowedMethods {
		methods = append(methods, awss3.HttpMethods(method))
	}
	return &awss3.CorsRule{
		AllowedOrigins: jsii.Strings(rule.AllowedOrigins...),
		AllowedMethods: &methods,
		AllowedHeaders: jsii.Strings(rule.AllowedHeaders...),
		MaxAge:         jsii.Number(*rule.MaxAgeSeconds),
	}
}

// bucketARN names the bucket, or what is under it, without depending on it.
func (a *Attache) bucketARN(path string) string {
	return "arn:" + *awscdk.Aws_PARTITION() + ":s3:::" + *a.bucketName + path
}

// addTable leaves deletion protection to prune, which turns it on once a deployment is
// complete. A failed deployment could not remove a protected table.
func (a *Attache) addTable() {
	text := func(name string) *awsdynamodb.Attribute {
		return &awsdynamodb.Attribute{Name: &name, Type: awsdynamodb.AttributeType_STRING}
	}
	table := awsdynamodb.NewTable(a.scope, new("Table"), &awsdynamodb.TableProps{
		PartitionKey:                     text(dynamo.PartitionKey),
		SortKey:                          text(dynamo.SortKey),
		BillingMode:                      awsdynamodb.BillingMode_PAY_PER_REQUEST,
		PointInTimeRecoverySpecification: &awsdynamodb.PointInTimeRecoverySpecification{PointInTimeRecoveryEnabled: new(true)},
		RemovalPolicy:                    outlivesStack,
	})
	a.Table = table
	table.AddGlobalSecondaryIndex(&awsdynamodb.GlobalSecondaryIndexProps{
		IndexName:      new(dynamo.DueIndex),
		PartitionKey:   text(dynamo.DueShard),
		SortKey:        &awsdynamodb.Attribute{Name: new(dynamo.DueTime), Type: awsdynamodb.AttributeType_NUMBER},
		ProjectionType: awsdynamodb.ProjectionType_KEYS_ONLY,
	})
}

// A change to how the key is generated makes CloudFormation replace the key.
func (a *Attache) addAPIKey() {
	a.APIKey = awssecretsmanager.NewSecret(a.scope, new("ApiKey"), &awssecretsmanager.SecretProps{
		SecretName:    new(a.apiKeyName()),
		RemovalPolicy: outlivesStack,
		Description:   new("The key with which backends call Attache"),
		GenerateSecretString: &awssecretsmanager.SecretStringGenerator{
			PasswordLength:     jsii.Number(48),
			ExcludePunctuation: new(true),
		},
	})
	excuse(a.APIKey, "SMG4", "The operator's backends hold this key, so a schedule would lock them out. "+
		"The previous key stays valid, which lets the operator rotate it with no outage.")
}

// apiKeyName follows from the bucket's name, so the key is found again with the
// files. It also lets the roles name the secret without referring to it, which
// a deployment to moto could not resolve.
func (a *Attache) apiKeyName() string { return *a.bucketName + "-api-key" }

func (a *Attache) addFailureQueue() {
	a.Failures = awssqs.NewQueue(a.scope, new("Failures"), &awssqs.QueueProps{
		Encryption:      awssqs.QueueEncryption_SQS_MANAGED,
		EnforceSSL:      new(true),
		RetentionPeriod: duration(14 * day),
	})
	excuse(a.Failures, "SQS3", "This is the dead-letter queue, and nothing consumes it.")
}
