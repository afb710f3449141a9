// Package function wires the relay's routes to Lambda, DynamoDB, SNS and Web
// Push. Its settings are the environment variables that template.yaml gives each
// function. It also holds what a deployment needs to make and revoke keys.
package function

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	awssns "github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/agentconstitution/agent-constitution/shared/internal/api"
	"github.com/agentconstitution/agent-constitution/shared/internal/dynamo"
	"github.com/agentconstitution/agent-constitution/shared/internal/sns"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/webpush"
)

// longestWait leaves room below the 29 s at which API Gateway gives up.
const longestWait = 25

// Options are what a function is built with, as opposed to deployed with.
type Options struct {
	// App holds the phone app's files, with index.html at its root.
	App fs.FS
	// Version is reported by GET /health.
	Version string
	// Log defaults to discarding, and in Start to Lambda's log.
	Log *slog.Logger
}

// Start serves the named function's routes to Lambda, and never returns.
func Start(name string, opts Options) {
	if opts.Log == nil {
		opts.Log = lambdacontext.NewLogger().With("function", name)
	}
	handler, err := Handler(context.Background(), opts, name)
	if err != nil {
		opts.Log.Error("cannot start", "error", err)
		os.Exit(1)
	}
	lambda.Start(proxy{handler, opts.Log}.invoke)
}

// Handler serves the named functions' routes, or with no names all of them. It
// makes every client that it will use, and calls nothing yet.
func Handler(ctx context.Context, opts Options, functions ...string) (http.Handler, error) {
	wait, waitErr := number("MAX_WAIT_SECONDS", 0, longestWait)
	rate, rateErr := number("PUSH_RATE", 1, 1_000_000)
	daily, dailyErr := number("DAILY_BYTES", 1, math.MaxInt)
	cfg := api.Config{
		KeyHash: store.Hash(os.Getenv("RELAY_KEY_HASH")), VAPIDPublicKey: os.Getenv("VAPID_PUBLIC_KEY"),
		MaxWait: time.Duration(wait) * time.Second, PushRate: rate, DailyBytes: int64(daily),
		App: opts.App, Version: opts.Version, Log: opts.Log,
	}
	if err := errors.Join(waitErr, rateErr, dailyErr); err != nil {
		return nil, err
	}
	if servesOnlyFiles := len(functions) == 1 && functions[0] == "app"; !servesOnlyFiles {
		if err := connect(ctx, &cfg); err != nil {
			return nil, err
		}
	}
	handler := api.New(cfg).Handler(functions...)
	if os.Getenv("GATEWAY") == "localstack" {
		handler = behindLocalStack(handler)
	}
	return handler, nil
}

// connect gives cfg its store, and the senders that it has settings for.
func connect(ctx context.Context, cfg *api.Config) error {
	table := os.Getenv("TABLE_NAME")
	if table == "" {
		return errors.New("set TABLE_NAME to the relay's DynamoDB table")
	}
	account, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return fmt.Errorf("load the AWS settings: %w", err)
	}
	cfg.Store = dynamo.New(dynamodb.NewFromConfig(account), table)

	applications := sns.Applications{
		Production: os.Getenv("APNS_APPLICATION"), Sandbox: os.Getenv("APNS_SANDBOX_APPLICATION"),
	}
	if applications != (sns.Applications{}) {
		cfg.APNs = sns.New(awssns.NewFromConfig(account), applications)
	}
	if key := os.Getenv("VAPID_PRIVATE_KEY"); key != "" {
		if cfg.WebPush, err = webpush.New(webpush.Config{Key: key}); err != nil {
			return fmt.Errorf("VAPID_PRIVATE_KEY: %w", err)
		}
	}
	return nil
}

// number reads a setting, which is 0 if it is absent.
func number(name string, least, most int) (int, error) {
	text := os.Getenv(name)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("set %s to a whole number from %d to %d", name, least, most)
	}
	return n, nil
}
