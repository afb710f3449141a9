package dynamo

import (
	"context"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

const channelSortKey = "channel"

func channelKey(id string) item { return key(id, channelSortKey) }

func deviceOf(channel item) notify.Device {
	device := channel.nested("device")
	return notify.Device{
		Kind: device.text("kind"), Address: device.text("endpoint"),
		Keys: wire.PushKeys{P256dh: device.text("p256dh"), Auth: device.text("auth")},
	}
}

func deviceValue(device notify.Device) types.AttributeValue {
	return &types.AttributeValueMemberM{Value: item{
		"kind": text(device.Kind), "endpoint": text(device.Address),
		"p256dh": text(device.Keys.P256dh), "auth": text(device.Keys.Auth),
	}}
}

// Channel implements store.Store.
func (s *Store) Channel(ctx context.Context, id string, now time.Time) (store.Channel, error) {
	row, err := s.get(ctx, channelKey(id))
	if err != nil {
		return store.Channel{}, err
	}
	channel := store.Channel{
		ID: id, AppToken: store.Hash(row.text("appToken")), GatewayToken: store.Hash(row.text("gatewayToken")),
		Lapses: row.expiry(), Device: deviceOf(row),
	}
	if len(row) == 0 || channel.Lapsed(now) {
		return store.Channel{}, store.ErrNotFound
	}
	return channel, nil
}

// SetDevice implements store.Store.
func (s *Store) SetDevice(ctx context.Context, id string, device notify.Device) error {
	return s.updateChannel(ctx, id, "SET device = :device REMOVE noticeWindow, noticeMessage", "",
		item{":device": deviceValue(device)})
}

// DropDevice implements store.Store.
func (s *Store) DropDevice(ctx context.Context, id string, device notify.Device) error {
	return s.updateChannel(ctx, id, "REMOVE device", " AND device = :device", item{":device": deviceValue(device)})
}

// ForgetNotice implements store.Store.
func (s *Store) ForgetNotice(ctx context.Context, id string) (store.Notice, error) {
	before, err := s.changeChannel(ctx, id, "REMOVE noticeWindow, noticeMessage", "", item{})
	return noticeOf(before), err
}

func noticeOf(channel item) store.Notice {
	return store.Notice{Window: channel.number("noticeWindow"), Message: channel.text("noticeMessage")}
}

// updateChannel returns store.ErrNotFound unless the channel exists in our
// format and meets andCondition.
func (s *Store) updateChannel(ctx context.Context, id, update, andCondition string, values item) error {
	_, err := s.changeChannel(ctx, id, update, andCondition, values)
	return err
}

// changeChannel is updateChannel, and returns the channel as it was.
func (s *Store) changeChannel(ctx context.Context, id, update, andCondition string, values item) (item, error) {
	values[":v"] = number(format)
	out, err := s.client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: s.table, Key: channelKey(id), ExpressionAttributeValues: values,
		UpdateExpression: &update, ConditionExpression: new("v = :v" + andCondition),
		ReturnValues: types.ReturnValueAllOld,
	})
	if err != nil {
		return nil, unmet(err, store.ErrNotFound)
	}
	return out.Attributes, nil
}

// Admit implements store.Store, in one call.
//
// An update cannot branch, yet the count must start again in each window. So
// the last push leaves the map {its window: -1}, and the next subtracts from
// the count its own window's entry or, if there is none, the count itself.
func (s *Store) Admit(ctx context.Context, push store.Push, now time.Time) (store.Admission, error) {
	role, window := string(push.From), strconv.FormatInt(store.Window(now, store.RateWindow), 10)
	update := "SET #pushes = #pushes - if_not_exists(#window.#current, #pushes), #window = :window"
	values := item{
		":v": number(format), ":token": text(string(push.Token)), ":now": number(now.UnixMilli()),
		":window": &types.AttributeValueMemberM{Value: item{window: number(-1)}},
	}
	if push.Notice != (store.Notice{}) {
		update += ", noticeWindow = :noticeWindow, noticeMessage = :noticeMessage"
		values[":noticeWindow"], values[":noticeMessage"] = number(push.Notice.Window), text(push.Notice.Message)
	}
	day := store.Window(now, store.Day)
	removals := s.pastUsage(day, push)
	if push.From == wire.App {
		removals = append(removals, "expires", "expiresMs")
	}
	update += addUsage(day, push, values) + clause("REMOVE", removals)
	out, err := s.client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: s.table, Key: channelKey(push.Channel), UpdateExpression: &update,
		ConditionExpression: new(
			"v = :v AND #token = :token AND (attribute_not_exists(expiresMs) OR expiresMs > :now)"),
		ExpressionAttributeNames: map[string]string{
			"#token": role + "Token", "#pushes": role + "Pushes", "#window": role + "Window", "#current": window,
		},
		ExpressionAttributeValues: values,
		ReturnValues:              types.ReturnValueAllOld,
	})
	if err != nil {
		return store.Admission{}, unmet(err, store.ErrNotFound)
	}
	before := item(out.Attributes)
	s.notePastUsage(day, push.Channel, before)
	admission := store.Admission{
		Today: usageOn(day, push.From, before), LastNotice: noticeOf(before), Device: deviceOf(before),
	}
	if before.nested(role + "Window")[window] != nil {
		admission.Earlier = int(before.number(role+"Pushes")) + 1
	}
	return admission, nil
}
