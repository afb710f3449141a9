package dynamo

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

const (
	// pollInterval delays a message by half as much on average, and costs one read each.
	pollInterval = 200 * time.Millisecond
	// pollsPerCheck is how often a waiting pull looks for its channel's revocation.
	pollsPerCheck = 10
	// maxRemovals keeps a pull quick behind a heap of expired messages. Later
	// pulls, and the TTL, remove the rest.
	maxRemovals = 250
)

func sortKey(box store.Mailbox, id string) string {
	return string(box.Recipient) + "#" + box.Thread + "#" + id
}

func messageKey(box store.Mailbox, id string) item { return key(box.Channel, sortKey(box, id)) }

// Put implements store.Store.
func (s *Store) Put(ctx context.Context, box store.Mailbox, message store.Message) error {
	row := newItem(messageKey(box, message.ID), message.Expires)
	row["body"], row["digest"] = &types.AttributeValueMemberB{Value: message.Body}, text(store.Digest(message.Body))
	_, err := s.client.PutItem(ctx, &dynamodb.PutItemInput{TableName: s.table, Item: row})
	return err
}

// List implements store.Store.
func (s *Store) List(ctx context.Context, box store.Mailbox, now time.Time) ([]store.Message, error) {
	prefix := sortKey(box, "")
	query := &dynamodb.QueryInput{
		TableName: s.table, ConsistentRead: new(true), Limit: new(int32(wire.MaxPullItems)),
		KeyConditionExpression:    new("pk = :pk AND begins_with(sk, :prefix)"),
		ExpressionAttributeValues: item{":pk": text(box.Channel), ":prefix": text(prefix)},
	}
	var page store.Page
	for more, removals := true, maxRemovals; more; {
		out, err := s.client.Query(ctx, query)
		if err != nil {
			return nil, err
		}
		var expired []item
		for i := 0; i < len(out.Items) && more; i++ {
			row := item(out.Items[i])
			if err := row.checkFormat(); err != nil {
				return nil, err
			}
			if !now.Before(row.expiry()) {
				expired = append(expired, row.key())
			} else if body, ok := row["body"].(*types.AttributeValueMemberB); ok { // Take leaves no body.
				more = page.Add(store.Message{
					ID: strings.TrimPrefix(row.text("sk"), prefix), Body: body.Value, Expires: row.expiry(),
				})
			}
		}
		// Removing page by page means that even a pull that runs out of time has
		// made the next one shorter. A failure here must not hide live messages.
		expired = expired[:min(len(expired), removals)]
		removals -= len(expired)
		_ = each(expired, func(_ int, key item) error {
			return s.deleteIf(ctx, key, "expiresMs <= :value", number(now.UnixMilli()))
		})
		// What follows a page that was not enough is mostly expired, so it is read in bulk.
		query.ExclusiveStartKey, query.Limit = out.LastEvaluatedKey, nil
		more = more && out.LastEvaluatedKey != nil
	}
	return page.Messages, nil
}

// Take implements store.Store. It marks a message as its own before deleting
// it: the retry of a bare delete could not tell its own success from another's.
func (s *Store) Take(ctx context.Context, box store.Mailbox, messages []store.Message) ([]store.Message, error) {
	taker, won := text(rand.Text()), make([]bool, len(messages))
	err := each(messages, func(i int, message store.Message) error {
		_, err := s.client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
			TableName: s.table, Key: messageKey(box, message.ID),
			UpdateExpression:          new("SET taker = :taker REMOVE body"),
			ConditionExpression:       new("digest = :digest AND (attribute_not_exists(taker) OR taker = :taker)"),
			ExpressionAttributeValues: item{":taker": taker, ":digest": text(store.Digest(message.Body))},
		})
		if won[i] = err == nil; won[i] {
			_ = s.deleteIf(ctx, messageKey(box, message.ID), "taker = :value", taker) // Otherwise it expires.
		}
		return unmet(err, nil)
	})
	var taken []store.Message
	for i, message := range messages {
		if won[i] {
			taken = append(taken, message)
		}
	}
	return taken, err
}

// Ack implements store.Store.
func (s *Store) Ack(ctx context.Context, channel string, recipient wire.Role, receipts []store.Receipt) error {
	return each(receipts, func(_ int, receipt store.Receipt) error {
		box := store.Mailbox{Channel: channel, Recipient: recipient, Thread: receipt.Thread}
		return s.deleteIf(ctx, messageKey(box, receipt.ID), "digest = :value", text(receipt.Digest))
	})
}

func (s *Store) deleteIf(ctx context.Context, key item, condition string, value types.AttributeValue) error {
	_, err := s.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: s.table, Key: key, ConditionExpression: &condition, ExpressionAttributeValues: item{":value": value},
	})
	return unmet(err, nil)
}

// Watch implements store.Store by the clock, as DynamoDB cannot wake a caller.
func (s *Store) Watch(ctx context.Context, box store.Mailbox) <-chan struct{} {
	signal := make(chan struct{})
	go func() {
		for poll, ticks := 1, time.Tick(pollInterval); ; poll++ {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
			select {
			case signal <- struct{}{}:
			case <-ctx.Done():
				return
			}
			if poll%pollsPerCheck != 0 {
				continue
			}
			if _, err := s.Channel(ctx, box.Channel, time.Time{}); errors.Is(err, store.ErrNotFound) {
				close(signal)
				return
			}
		}
	}()
	return signal
}
