package dynamo

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go/middleware"

	"github.com/attache/attache/internal/store"
)

var errOutcomeUnknown = errors.New("commit: a reply was lost, and the records have changed since")

// Commit implements store.Table.
func (t *Table) Commit(ctx context.Context, writes []store.Write) error {
	if len(writes) == 0 {
		return nil
	}
	c := commit{table: t, writes: writes, version: rand.Text()}
	for attempt := 1; ; attempt++ {
		err := c.send(ctx)
		switch cause := causeOf(err); {
		case err == nil:
			return nil
		case cause == conditionFailed && c.replyLost:
			return c.settle(ctx)
		case cause == conditionFailed, cause == overlapped && !c.replyLost:
			// The same writes would only fail their conditions, and be billed again.
			return store.ErrConflict
		case cause == other || attempt == maxAttempts:
			return fmt.Errorf("commit: %w", err)
		}
		if err := backOff(ctx, attempt); err != nil {
			return fmt.Errorf("commit: %w", err)
		}
	}
}

type commit struct {
	table   *Table
	writes  []store.Write
	version string
	// replyLost is set once a request has ended in a way that does not say
	// whether it was applied.
	replyLost bool
}

// send makes a lone put without a transaction, which would cost twice as much.
func (c *commit) send(ctx context.Context) error {
	items := make([]types.TransactWriteItem, len(c.writes))
	for i, w := range c.writes {
		items[i] = c.encode(w)
	}
	watch := dynamodb.WithAPIOptions(c.watchForLostReply)
	if put := items[0].Put; put != nil && len(items) == 1 {
		_, err := c.table.client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: put.TableName, Item: put.Item,
			ConditionExpression: put.ConditionExpression, ExpressionAttributeValues: put.ExpressionAttributeValues,
		}, watch)
		return err
	}
	_, err := c.table.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: items}, watch)
	return err
}

func (c *commit) encode(w store.Write) types.TransactWriteItem {
	name := &c.table.name
	condition, values := new("attribute_not_exists("+PartitionKey+")"), attributes(nil)
	if w.Expect != "" {
		condition, values = new(versionAttr+" = :expect"), attributes{":expect": text(w.Expect)}
	}
	switch w.Op {
	case store.Put:
		return types.TransactWriteItem{Put: &types.Put{
			TableName: name, Item: encodeItem(w, c.version), ConditionExpression: condition, ExpressionAttributeValues: values,
		}}
	case store.Delete:
		return types.TransactWriteItem{Delete: &types.Delete{
			TableName: name, Key: encodeKey(w.Key), ConditionExpression: condition, ExpressionAttributeValues: values,
		}}
	default:
		return types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
			TableName: name, Key: encodeKey(w.Key), ConditionExpression: condition, ExpressionAttributeValues: values,
		}}
	}
}

// watchForLostReply sits inside the SDK's retry loop, and so sees each request.
func (c *commit) watchForLostReply(stack *middleware.Stack) error {
	return stack.Finalize.Add(middleware.FinalizeMiddlewareFunc("WatchForLostReply",
		func(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (middleware.FinalizeOutput, middleware.Metadata, error) {
			out, metadata, err := next.HandleFinalize(ctx, in)
			if reply, ok := errors.AsType[*awshttp.ResponseError](err); err != nil && (!ok || reply.HTTPStatusCode()/100 != 4) {
				c.replyLost = true
			}
			return out, metadata, err
		}), middleware.After)
}

// settle handles a condition that failed after a reply was lost. The earlier try of
// this same commit may be what made it fail. If the commit's version is stored, the
// commit was applied. If not, a later commit may have replaced it, so settle does not
// return ErrConflict: the caller would make its change twice.
func (c *commit) settle(ctx context.Context) error {
	var keys []store.Key
	for _, w := range c.writes {
		keys = append(keys, w.Key)
	}
	items, err := c.table.Get(ctx, keys)
	if err != nil {
		return err
	}
	for _, item := range items {
		if item.Version == c.version {
			return nil
		}
	}
	return errOutcomeUnknown
}

// A cause is why DynamoDB turned a commit down.
type cause int

const (
	other cause = iota
	conditionFailed
	// The SDK does not repeat a transaction that was cancelled because it
	// overlapped another, or was throttled.
	overlapped
	throttled
)

func causeOf(err error) cause {
	if _, ok := errors.AsType[*types.ConditionalCheckFailedException](err); ok {
		return conditionFailed
	}
	if _, ok := errors.AsType[*types.TransactionConflictException](err); ok {
		return overlapped
	}
	found := other
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		for _, reason := range cancelled.CancellationReasons {
			switch aws.ToString(reason.Code) {
			case "ConditionalCheckFailed":
				return conditionFailed
			case "TransactionConflict":
				found = overlapped
			case "ThrottlingError", "ProvisionedThroughputExceeded":
				found = cmp.Or(found, throttled)
			}
		}
	}
	return found
}
