// Package api is the relay's HTTP interface: routes, authorisation, limits and
// expiry, over any store.Store. It knows nothing of Lambda, and cannot open
// the messages that it carries.
package api

import (
	"io/fs"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

// Config is what the handlers need. A function that serves only some routes
// may leave out what those routes do not use.
type Config struct {
	Store store.Store
	// KeyHash is the hash of the relay key. Without it no pairing can be opened.
	KeyHash store.Hash
	// MaxWait is the longest that a pull waits. With 0, none does.
	MaxWait time.Duration
	// PushRate defaults to DefaultPushRate.
	PushRate int
	// DailyBytes defaults to DefaultDailyBytes.
	DailyBytes int64
	// MemoryLimit bounds the bytes of large bodies that are on their way in or
	// out. It is 0, and no limit, where a process takes one request at a time.
	MemoryLimit int
	// Check tells GET /health why the store cannot take messages. It may be nil.
	Check func() error
	// APNs and WebPush are nil where that kind of device is not offered.
	APNs, WebPush notify.Sender
	// VAPIDPublicKey and Version are reported by GET /health.
	VAPIDPublicKey, Version string
	// App holds index.html and the files that it loads, or is nil.
	App fs.FS
	// Log defaults to discarding.
	Log *slog.Logger
	// Now defaults to time.Now.
	Now func() time.Time
}

// API serves the routes.
type API struct {
	cfg    Config
	assets assets
	memory memory
	lastID atomic.Int64
}

// New fills in cfg's defaults.
func New(cfg Config) *API {
	if cfg.PushRate == 0 {
		cfg.PushRate = DefaultPushRate
	}
	if cfg.DailyBytes == 0 {
		cfg.DailyBytes = DefaultDailyBytes
	}
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	return &API{cfg: cfg, memory: memory{byEnd: map[caller]int{}}}
}
