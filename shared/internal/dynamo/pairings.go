package dynamo

import (
	"context"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

func pairingKey(slot string) item { return key("slot#"+slot, "pairing") }

func claimsKey(source string, now time.Time) item {
	return key("claims#"+source, strconv.FormatInt(store.Window(now, store.RateWindow), 10))
}

// Open implements store.Store.
func (s *Store) Open(ctx context.Context, channel store.Channel, pairing store.Pairing, now time.Time) error {
	row := newItem(pairingKey(pairing.Slot), pairing.Expires)
	row["channelId"], row["offer"] = text(pairing.Channel), text(pairing.Offer)
	_, err := s.client.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: s.table, Item: row,
		ConditionExpression:       new("attribute_not_exists(pk) OR expiresMs <= :now OR channelId = :channel"),
		ExpressionAttributeValues: item{":now": number(now.UnixMilli()), ":channel": text(pairing.Channel)},
	})
	if err != nil {
		return unmet(err, store.ErrSlotTaken)
	}

	row = newItem(channelKey(channel.ID), channel.Lapses)
	row["appToken"] = text(string(channel.AppToken))
	for _, role := range []wire.Role{wire.App, wire.Gateway} {
		row[string(role)+"Pushes"], row[string(role)+"Window"] = number(0), &types.AttributeValueMemberM{Value: item{}}
	}
	_, err = s.client.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: s.table, Item: row, ConditionExpression: new("attribute_not_exists(pk)"),
	})
	return unmet(err, nil) // Ids are random, so only our own earlier attempt can be there.
}

// Claim implements store.Store. The channel, not the pairing, records the
// claim, so that spending the code and issuing the token are one write.
func (s *Store) Claim(ctx context.Context, slot string, token store.Hash, now time.Time) (store.Pairing, error) {
	row, err := s.get(ctx, pairingKey(slot))
	if err != nil {
		return store.Pairing{}, err
	}
	pairing := store.Pairing{
		Slot: slot, Channel: row.text("channelId"), Offer: row.text("offer"), Expires: row.expiry(),
	}
	if !now.Before(pairing.Expires) {
		return store.Pairing{}, store.ErrNotFound
	}
	return pairing, s.updateChannel(ctx, pairing.Channel, "SET gatewayToken = :token",
		" AND (attribute_not_exists(gatewayToken) OR gatewayToken = :token)", item{":token": text(string(token))})
}

// FailedClaims implements store.Store.
func (s *Store) FailedClaims(ctx context.Context, source string, now time.Time) (int, error) {
	row, err := s.get(ctx, claimsKey(source, now))
	return int(row.number("failures")), err
}

// FailClaim implements store.Store.
func (s *Store) FailClaim(ctx context.Context, source string, now time.Time) error {
	_, err := s.client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: s.table, Key: claimsKey(source, now),
		UpdateExpression: new("SET v = :v, expires = :expires ADD failures :one"),
		ExpressionAttributeValues: item{
			":v": number(format), ":expires": number(now.Add(store.RateWindow).Unix()), ":one": number(1),
		},
	})
	return err
}

// get returns an empty row if there is none.
func (s *Store) get(ctx context.Context, key item) (item, error) {
	out, err := s.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: s.table, Key: key, ConsistentRead: new(true)})
	if err != nil {
		return nil, err
	}
	return out.Item, item(out.Item).checkFormat()
}
