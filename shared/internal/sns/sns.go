// Package sns notifies a native iOS app through Amazon SNS and APNs.
package sns

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/smithy-go"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// An APNs token is 32 bytes today, and Apple says that it may grow.
const minToken, maxToken = 32, 200

// maxBackoff fits the SDK's retries into the time that a push waits.
const maxBackoff = 250 * time.Millisecond

// Applications are the ARNs of SNS platform applications. Either may be empty.
type Applications struct {
	Production, Sandbox string
}

// Sender implements notify.Sender.
type Sender struct {
	client       *sns.Client
	applications Applications
}

// New returns a Sender.
func New(client *sns.Client, applications Applications) *Sender {
	return &Sender{applications: applications, client: sns.New(client.Options(), func(o *sns.Options) {
		o.Retryer = retry.AddWithMaxBackoffDelay(o.Retryer, maxBackoff)
	})}
}

// Register implements notify.Sender. A token that is already known keeps its
// endpoint, which is enabled again.
func (s *Sender) Register(ctx context.Context, device wire.Device) (notify.Device, error) {
	token := strings.ToLower(device.APNsToken)
	if raw, err := hex.DecodeString(token); err != nil || len(raw) < minToken || len(raw) > maxToken {
		return notify.Device{}, fmt.Errorf("%w: apnsToken must be the device token in hex, with no spaces or brackets",
			notify.ErrInvalid)
	}
	application, environment := s.applications.Production, "production"
	if device.Sandbox {
		application, environment = s.applications.Sandbox, "sandbox"
	}
	if application == "" {
		return notify.Device{}, fmt.Errorf("%w: this relay has no APNs %s application; deploy one, "+
			"or use the other environment", notify.ErrInvalid, environment)
	}

	endpoint, err := s.endpoint(ctx, application, token)
	if err != nil {
		return notify.Device{}, failure("create the endpoint", err)
	}
	held, err := s.client.GetEndpointAttributes(ctx, &sns.GetEndpointAttributesInput{EndpointArn: &endpoint})
	if err != nil {
		return notify.Device{}, failure("read the endpoint", err)
	}
	if held.Attributes["Token"] != token || !strings.EqualFold(held.Attributes["Enabled"], "true") {
		_, err := s.client.SetEndpointAttributes(ctx, &sns.SetEndpointAttributesInput{
			EndpointArn: &endpoint, Attributes: map[string]string{"Token": token, "Enabled": "true"},
		})
		if err != nil {
			return notify.Device{}, failure("enable the endpoint", err)
		}
	}
	return notify.Device{Kind: notify.APNs, Address: endpoint}, nil
}

// existingEndpoint reads SNS's refusal to create an endpoint whose token is
// registered with other attributes. The message is the only place that names it.
var existingEndpoint = regexp.MustCompile(`Endpoint (arn:\S+) already exists`)

func (s *Sender) endpoint(ctx context.Context, application, token string) (string, error) {
	created, err := s.client.CreatePlatformEndpoint(ctx,
		&sns.CreatePlatformEndpointInput{PlatformApplicationArn: &application, Token: &token})
	if err == nil {
		return *created.EndpointArn, nil
	}
	if match := existingEndpoint.FindStringSubmatch(err.Error()); match != nil {
		return match[1], nil
	}
	return "", err
}

// Send implements notify.Sender.
func (s *Sender) Send(ctx context.Context, device notify.Device, notification wire.Notification) error {
	message, err := encode(notification)
	if err != nil {
		return err
	}
	attribute := func(value string) types.MessageAttributeValue {
		return types.MessageAttributeValue{DataType: new("String"), StringValue: &value}
	}
	ttl := attribute(strconv.Itoa(int(wire.DefaultTTL / time.Second)))
	_, err = s.client.Publish(ctx, &sns.PublishInput{
		TargetArn: &device.Address, Message: &message, MessageStructure: new("json"),
		MessageAttributes: map[string]types.MessageAttributeValue{
			"AWS.SNS.MOBILE.APNS.PUSH_TYPE":   attribute("alert"),
			"AWS.SNS.MOBILE.APNS.PRIORITY":    attribute("10"),
			"AWS.SNS.MOBILE.APNS.COLLAPSE_ID": attribute(notification.ChannelID),
			"AWS.SNS.MOBILE.APNS.TTL":         ttl,
			"AWS.SNS.MOBILE.APNS_SANDBOX.TTL": ttl,
		},
	})
	if gone(err) {
		return notify.ErrGone
	}
	if err != nil {
		return failure("publish", err)
	}
	return nil
}

// gone knows all three ways in which SNS reports a dead endpoint.
func gone(err error) bool {
	_, disabled := errors.AsType[*types.EndpointDisabledException](err)
	_, missing := errors.AsType[*types.NotFoundException](err)
	invalid, ok := errors.AsType[*types.InvalidParameterException](err)
	return disabled || missing || ok && strings.Contains(invalid.ErrorMessage(), "No endpoint found")
}

// failure keeps only the code of a refusal, since SNS's text can quote a token.
func failure(action string, err error) error {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Errorf("%s: SNS answered %s", action, refusal.ErrorCode())
	}
	return fmt.Errorf("%s: %w", action, err)
}

// encode words the alert. mutable-content lets an app's extension pull, decrypt
// and reword it.
func encode(notification wire.Notification) (string, error) {
	text := "An agent is waiting for you."
	if notification.Test {
		text = "Notifications are working."
	}
	payload, err := json.Marshal(struct {
		APS map[string]any `json:"aps"`
		wire.Notification
	}{map[string]any{
		"alert": map[string]string{"title": "Agent Constitution", "body": text},
		"sound": "default", "mutable-content": 1,
	}, notification})
	if err != nil {
		return "", err
	}
	message, err := json.Marshal(map[string]string{
		"default": text, "APNS": string(payload), "APNS_SANDBOX": string(payload),
	})
	return string(message), err
}
