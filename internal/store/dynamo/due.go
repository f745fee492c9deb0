package dynamo

import (
	"context"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/attache/attache/internal/store"
)

// shards spreads a queue over the index, where one partition takes 1,000 writes
// a second. It may be raised. Lowering it would strand the higher shards.
const shards = 8

func shardOf(k store.Key) int {
	return int(crc32.ChecksumIEEE([]byte(k.Partition+k.Sort)) % shards)
}

func shardName(queue string, shard int) string { return queue + "#" + strconv.Itoa(shard) }

func queueOf(shardName string) string {
	queue, _, _ := strings.CutLast(shardName, "#")
	return queue
}

// Due implements store.Table. It merges the shards, so that a run that is cut short
// has taken the oldest entries of all shards.
func (t *Table) Due(ctx context.Context, queue string, until time.Time) iter.Seq2[store.Key, error] {
	return func(yield func(store.Key, error) bool) {
		var cursors []*cursor
		for shard := range shards {
			next, stop := iter.Pull2(t.queryShard(ctx, shardName(queue, shard), until))
			defer stop()
			if c := (&cursor{next: next}); c.advance() {
				cursors = append(cursors, c)
			}
		}
		for len(cursors) > 0 {
			oldest := slices.MinFunc(cursors, func(a, b *cursor) int { return a.at.Compare(b.at) })
			if oldest.err != nil {
				yield(store.Key{}, fmt.Errorf("list what is due: %w", oldest.err))
				return
			}
			if !yield(oldest.key, nil) {
				return
			}
			if !oldest.advance() {
				cursors = slices.DeleteFunc(cursors, func(c *cursor) bool { return c == oldest })
			}
		}
	}
}

func (t *Table) queryShard(ctx context.Context, shard string, until time.Time) iter.Seq2[attributes, error] {
	return t.query(ctx, &dynamodb.QueryInput{
		TableName:                 &t.name,
		IndexName:                 new(DueIndex),
		KeyConditionExpression:    new(DueShard + " = :shard AND " + DueTime + " <= :until"),
		ExpressionAttributeValues: attributes{":shard": text(shard), ":until": epoch(until)},
		Limit:                     new(int32(maxPageItems)),
	})
}

// cursor holds a shard's next entry, or the error that ended the shard's query. An
// error has the Unix epoch as its time, so the merge meets it first.
type cursor struct {
	next func() (attributes, error, bool)
	key  store.Key
	at   time.Time
	err  error
}

func (c *cursor) advance() bool {
	a, err, more := c.next()
	c.key, c.at, c.err = decodeKey(a), timeOf(a[DueTime]), err
	return more
}
