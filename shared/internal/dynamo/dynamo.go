// Package dynamo is the Lambdas' store: one DynamoDB table with the string keys
// pk and sk, and its TTL on the attribute "expires".
//
//	pk              sk                    item
//	CHANNEL         channel               tokens' hashes, device, push counts, usage
//	CHANNEL         recipient#thread#id   a message
//	slot#SLOT       pairing               a pairing
//	claims#SOURCE   WINDOW                a count of failed claims
//
// Every read is consistent, and a repeated write does no worse than count twice,
// since the SDK retries one whose answer was lost.
package dynamo

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

const (
	// format is the version of the items' layout, in each one's attribute "v".
	format = 1
	// attemptTimeout lets a stalled call be retried well within a function's deadline.
	attemptTimeout = 3 * time.Second
	maxBackoff     = 250 * time.Millisecond
	// parallelCalls is how many connections the SDK keeps open to one host.
	parallelCalls = 10
)

// Store implements store.Store.
type Store struct {
	client *dynamodb.Client
	table  *string
	// stale holds, by channel, the names of counts from past days.
	stale sync.Map
}

// New returns a Store that uses the client's endpoint and credentials, with
// timeouts and retries of its own.
func New(client *dynamodb.Client, table string) *Store {
	return &Store{table: &table, client: dynamodb.New(client.Options(), func(o *dynamodb.Options) {
		o.HTTPClient = awshttp.NewBuildableClient().WithTimeout(attemptTimeout)
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxBackoff, o.RateLimiter = maxBackoff, ratelimit.None
		})
	})}
}

// item is a row, a key, or an expression's values.
type item map[string]types.AttributeValue

func key(pk, sk string) item { return item{"pk": text(pk), "sk": text(sk)} }

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

// newItem starts a row that expires. The TTL counts whole seconds and acts days
// late, so reads go by expiresMs.
func newItem(key item, expires time.Time) item {
	key["v"], key["expiresMs"], key["expires"] = number(format), number(expires.UnixMilli()), number(expires.Unix()+1)
	return key
}

func (i item) key() item { return item{"pk": i["pk"], "sk": i["sk"]} }

func (i item) text(name string) string {
	if value, ok := i[name].(*types.AttributeValueMemberS); ok {
		return value.Value
	}
	return ""
}

func (i item) number(name string) int64 {
	if value, ok := i[name].(*types.AttributeValueMemberN); ok {
		n, _ := strconv.ParseInt(value.Value, 10, 64) // We write only whole numbers.
		return n
	}
	return 0
}

func (i item) nested(name string) item {
	if value, ok := i[name].(*types.AttributeValueMemberM); ok {
		return value.Value
	}
	return nil
}

// expiry is zero for a row that does not expire.
func (i item) expiry() time.Time {
	if i["expiresMs"] == nil {
		return time.Time{}
	}
	return time.UnixMilli(i.number("expiresMs"))
}

func (i item) checkFormat() error {
	if found := i.number("v"); found > format {
		return fmt.Errorf("format %d, not %d: %w", found, format, store.ErrNewerFormat)
	}
	return nil
}

// unmet replaces the error of a failed condition, and leaves any other.
func unmet(err, meaning error) error {
	if _, ok := errors.AsType[*types.ConditionalCheckFailedException](err); ok {
		return meaning
	}
	return err
}

// each calls do for every element, several at a time, and starts no more after
// the first error, which it returns.
func each[T any](elements []T, do func(int, T) error) error {
	var group sync.WaitGroup
	slots, failures := make(chan struct{}, parallelCalls), make(chan error, len(elements))
	for i, element := range elements {
		if slots <- struct{}{}; len(failures) > 0 {
			break
		}
		group.Go(func() {
			if err := do(i, element); err != nil {
				failures <- err
			}
			<-slots
		})
	}
	group.Wait()
	close(failures)
	return <-failures
}
