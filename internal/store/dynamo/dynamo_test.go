//go:build aws

package dynamo_test

import (
	"crypto/rand"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/attache/attache/internal/cloud/cloudtest"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/store/dynamo"
	"github.com/attache/attache/internal/store/storetest"
)

func TestContract(t *testing.T) {
	moto := cloudtest.Moto(t)
	storetest.Table(t, func(t *testing.T) store.Table { return newTable(t, moto) })
}

func newTable(t *testing.T, endpoint string) *dynamo.Table {
	keys := func(partition, sort string) []types.KeySchemaElement {
		return []types.KeySchemaElement{
			{AttributeName: &partition, KeyType: types.KeyTypeHash},
			{AttributeName: &sort, KeyType: types.KeyTypeRange},
		}
	}
	client, name := dynamodb.NewFromConfig(cloudtest.Config(endpoint)), rand.Text()
	_, err := client.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName:   &name,
		BillingMode: types.BillingModePayPerRequest,
		KeySchema:   keys(dynamo.PartitionKey, dynamo.SortKey),
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new(dynamo.PartitionKey), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: new(dynamo.SortKey), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: new(dynamo.DueShard), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: new(dynamo.DueTime), AttributeType: types.ScalarAttributeTypeN},
		},
		GlobalSecondaryIndexes: []types.GlobalSecondaryIndex{{
			IndexName:  new(dynamo.DueIndex),
			KeySchema:  keys(dynamo.DueShard, dynamo.DueTime),
			Projection: &types.Projection{ProjectionType: types.ProjectionTypeKeysOnly},
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return dynamo.New(client, name)
}
