// Package relay is the whole relay in one process: every route, over a store in
// a local directory, with Web Push.
package relay

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/api"
	"github.com/agentconstitution/agent-constitution/shared/internal/bolt"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// DefaultPushRate is the default of Options.PushRate.
const DefaultPushRate = api.DefaultPushRate

// DefaultDailyBytes is the default of Options.DailyBytes.
const DefaultDailyBytes = api.DefaultDailyBytes

const (
	sweepInterval = time.Minute
	memoryLimit   = 16 << 20
)

// Options configure a Relay. Only Dir is required.
type Options struct {
	// Dir holds the relay's data, and is created if need be.
	Dir string
	// Key is the relay key. If it is empty, one is made and kept in Dir.
	Key string
	// PushRate is the pushes a minute allowed to each end of a channel.
	PushRate int
	// DailyBytes is the bytes a day allowed to each end of a channel. Small messages pass it.
	DailyBytes int64
	// App holds the phone app's files, with index.html at its root.
	App fs.FS
	// Version is reported by GET /health.
	Version string
	// PushTransport carries Web Push requests; it defaults to http.DefaultTransport.
	PushTransport http.RoundTripper
	// Log defaults to discarding.
	Log *slog.Logger
}

// Relay is an http.Handler. Use http.StripPrefix to serve it under a base path.
type Relay struct {
	handler http.Handler
	key     string
	store   *bolt.Store
	stop    context.CancelFunc
	swept   chan struct{}
}

// Open starts a relay. Only one at a time can use a directory.
func Open(opts Options) (*Relay, error) {
	if err := os.MkdirAll(opts.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data directory: %w", err)
	}
	// The store is opened first because its lock also guards the key files.
	db, err := bolt.Open(filepath.Join(opts.Dir, "relay.db"))
	if err != nil {
		return nil, err
	}
	key, sender, err := loadKeys(opts)
	if err != nil {
		_ = db.Close() // Nothing was written.
		return nil, err
	}
	log := cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	handler := api.New(api.Config{
		Store: db, KeyHash: store.HashOf(key), MaxWait: wire.MaxWait, Check: db.Check,
		PushRate: opts.PushRate, DailyBytes: opts.DailyBytes, MemoryLimit: memoryLimit,
		WebPush: sender, VAPIDPublicKey: sender.PublicKey(), Version: opts.Version, App: opts.App, Log: log,
	}).Handler()

	ctx, stop := context.WithCancel(context.Background())
	r := &Relay{handler: handler, key: key, store: db, stop: stop, swept: make(chan struct{})}
	go r.sweep(ctx, log)
	return r, nil
}

// Key returns the relay key, which opens pairings.
func (r *Relay) Key() string { return r.key }

// ServeHTTP serves every route.
func (r *Relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.handler.ServeHTTP(w, request)
}

// Close finishes the writes in hand and releases the directory. Waiting pulls
// and later requests get a retryable error. It may be called more than once.
func (r *Relay) Close() error {
	r.stop()
	<-r.swept
	return r.store.Close()
}

func (r *Relay) sweep(ctx context.Context, log *slog.Logger) {
	defer close(r.swept)
	for ticks := time.Tick(sweepInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if err := r.store.Sweep(time.Now()); err != nil {
				log.Error("sweep failed", "error", err)
			}
		}
	}
}
