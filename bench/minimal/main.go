// Command minimal is what cold starts are measured against: the least that a
// function with an S3 and a DynamoDB client can do.
package main

import (
	"context"
	"log"
	"os"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

func main() {
	aws, err := config.LoadDefaultConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	table, bucket := dynamodb.NewFromConfig(aws), s3.NewFromConfig(aws)
	lambda.Start(func(ctx context.Context) error {
		if _, err := table.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: new(os.Getenv("ATTACHE_TABLE"))}); err != nil {
			return err
		}
		_, err := bucket.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: new(os.Getenv("ATTACHE_BUCKET"))})
		return err
	})
}
