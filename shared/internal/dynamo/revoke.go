package dynamo

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

const (
	batchSize     = 25 // BatchWriteItem's limit
	batchAttempts = 5
)

// Delete implements store.Store. The tokens go first: if the rest then fails,
// what is left cannot be read, and expires.
func (s *Store) Delete(ctx context.Context, id string) error {
	deletion := &dynamodb.DeleteItemInput{TableName: s.table, Key: channelKey(id)}
	if _, err := s.client.DeleteItem(ctx, deletion); err != nil {
		return err
	}
	pages := dynamodb.NewQueryPaginator(s.client, &dynamodb.QueryInput{
		TableName: s.table, ConsistentRead: new(true), ProjectionExpression: new("pk, sk"),
		KeyConditionExpression: new("pk = :pk"), ExpressionAttributeValues: item{":pk": text(id)},
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		if err := s.deleteKeys(ctx, page.Items); err != nil {
			return err
		}
	}
	return nil
}

// RevokeAll empties the table, and returns how many channels it held. It scans,
// so it is for an operator and never for a request.
func (s *Store) RevokeAll(ctx context.Context) (channels int, err error) {
	pages := dynamodb.NewScanPaginator(s.client, &dynamodb.ScanInput{
		TableName: s.table, ConsistentRead: new(true), ProjectionExpression: new("pk, sk"),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return channels, err
		}
		if err := s.deleteKeys(ctx, page.Items); err != nil {
			return channels, err
		}
		for _, row := range page.Items {
			if item(row).text("sk") == channelSortKey {
				channels++
			}
		}
	}
	return channels, nil
}

func (s *Store) deleteKeys(ctx context.Context, keys []map[string]types.AttributeValue) error {
	requests := make([]types.WriteRequest, len(keys))
	for i, key := range keys {
		requests[i].DeleteRequest = &types.DeleteRequest{Key: key}
	}
	return each(slices.Collect(slices.Chunk(requests, batchSize)), func(_ int, batch []types.WriteRequest) error {
		pending := map[string][]types.WriteRequest{*s.table: batch}
		for range batchAttempts {
			out, err := s.client.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{RequestItems: pending})
			if err != nil {
				return err
			}
			if pending = out.UnprocessedItems; len(pending) == 0 {
				return nil
			}
			time.Sleep(maxBackoff)
		}
		return errors.New("DynamoDB kept throttling the removal")
	})
}
