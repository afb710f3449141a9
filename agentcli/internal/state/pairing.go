package state

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-envparse"

	"github.com/agentconstitution/agent-constitution/shared/channel"
)

const (
	secretsVersion = 1
	// LockPatience bounds the wait for LockRules, except on a tool call's path.
	LockPatience = 10 * time.Second
)

// ErrNotPaired means that this machine has no pairing.
var ErrNotPaired = errors.New("not paired with a phone; tap Pair agent in the app, and run the command that it shows")

// Pairing is the channel to the owner's phone, and the state that belongs to it.
type Pairing struct {
	*channel.Channel
	// Since is when the pairing was made.
	Since time.Time

	home      Home
	creds     channel.Credentials
	dir       string
	hasGuests bool
}

// Path returns a place for state that ends with this pairing.
func (p *Pairing) Path(elem ...string) string {
	return filepath.Join(append([]string{p.dir}, elem...)...)
}

// Ended reports whether the pairing has been removed or replaced since it was read.
func (p *Pairing) Ended() bool {
	_, err := os.Stat(p.dir)
	return err != nil && ofEndedPairing(p.dir)
}

// LockRules keeps other processes from storing a policy, from writing or hashing the
// protected files, and from ending the pairing. It waits at most limit.
func (p *Pairing) LockRules(ctx context.Context, limit time.Duration) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if unlock, err = Lock(ctx, p.Path("policy.lock")); errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("another agentcli is busy with the rules or the protected files; try again")
	}
	return unlock, err
}

// HoldRules is LockRules for the present pairing, if there is one. It is for
// installing and unpairing, which a lock that cannot be had must not stop.
func (h Home) HoldRules(ctx context.Context) (release func()) {
	if p, err := h.Pairing(); err == nil {
		if unlock, err := p.LockRules(ctx, LockPatience); err == nil {
			return unlock
		}
	}
	return func() {}
}

func (h Home) damagedSecrets() error {
	return fmt.Errorf("%s %w; pair again with agentcli pair --force", h.SecretsPath(), ErrDamaged)
}

// secrets reads the values in the secrets file.
func (h Home) secrets() (map[string]string, error) {
	path := h.SecretsPath()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(h.pairings()); errors.Is(err, fs.ErrNotExist) {
			return nil, ErrNotPaired
		}
		return nil, fmt.Errorf("%s has gone missing; pair again with agentcli pair --force, or run agentcli unpair",
			path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the pairing; check the file's owner and mode: %w", err)
	}
	// It compiles no patterns at start-up, which every tool call would pay for.
	vars, err := envparse.Parse(strings.NewReader(strings.TrimPrefix(string(data), "\ufeff")))
	if err != nil {
		return nil, h.damagedSecrets() // The parser's errors quote the file, so they are never shown.
	}
	switch version, _ := strconv.Atoi(vars["FORMAT_VERSION"]); {
	case version > secretsVersion:
		return nil, fmt.Errorf("%s %w", path, ErrNewer)
	case version == 0 && vars["CHANNEL_TOKEN"] != "":
		return nil, fmt.Errorf("%s holds another program's pairing; replace it with agentcli pair --force", path)
	}
	return vars, nil
}

// Pairing reads the secrets file. Any error but ErrNotPaired means that there
// is a pairing which cannot be used.
func (h Home) Pairing() (*Pairing, error) {
	vars, err := h.secrets()
	if err != nil {
		return nil, err
	}
	creds := channel.Credentials{
		RelayURL: vars["RELAY_URL"], ChannelID: vars["CHANNEL_ID"], Token: vars["CHANNEL_TOKEN"],
	}
	since, err := time.Parse(time.RFC3339, vars["PAIRED_AT"])
	masterErr := creds.MasterKey.UnmarshalText([]byte(vars["MASTER_KEY"]))
	phoneErr := creds.PhoneKey.UnmarshalText([]byte(vars["PHONE_KEY"]))
	if errors.Join(err, masterErr, phoneErr) != nil {
		return nil, h.damagedSecrets()
	}
	p, err := h.pairing(creds, since)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", h.damagedSecrets(), err)
	}
	p.hasGuests = vars[guestVar(1)+"ID"] != ""
	return p, nil
}

// SavePairing makes creds the pairing, and drops the state of any other.
func (h Home) SavePairing(creds channel.Credentials, now time.Time) (*Pairing, error) {
	p, err := h.pairing(creds, now)
	if err != nil {
		return nil, err
	}
	if err := h.endPairing(func(path string) error { return WriteFile(path, []byte(p.secretsText())) }); err != nil {
		return nil, err
	}
	return p, writeError(p.dir, makeFolder(p.dir))
}

// secretsText is the owner's part of the file.
// Scripts source it or cut it at "=", and a channel's values need no quotes.
func (p *Pairing) secretsText() string {
	c := p.creds
	return fmt.Sprintf(
		"FORMAT_VERSION=%d\nRELAY_URL=%s\nCHANNEL_ID=%s\nCHANNEL_TOKEN=%s\nMASTER_KEY=%s\nPHONE_KEY=%s\nPAIRED_AT=%s\n",
		secretsVersion, p.Relay().URL(), c.ChannelID, c.Token, c.MasterKey, c.PhoneKey,
		p.Since.UTC().Format(time.RFC3339))
}

// RemovePairing forgets the pairing and all its state.
func (h Home) RemovePairing() error { return h.endPairing(os.RemoveAll) }

// endPairing changes the secrets file first, after which nobody makes the old pairing's folder again.
func (h Home) endPairing(changeSecrets func(path string) error) error {
	release := h.HoldRules(context.Background())
	if err := changeSecrets(h.SecretsPath()); err != nil {
		release()
		return err
	}
	return removeAside(h.pairings(), release) // NFS cannot delete a folder with an open file in it.
}

func (h Home) pairings() string { return h.Path("pairings") }

func (h Home) pairing(creds channel.Credentials, since time.Time) (*Pairing, error) {
	ch, err := channel.New(creds)
	if err != nil {
		return nil, err
	}
	return &Pairing{
		Channel: ch, Since: since, home: h, creds: creds, dir: filepath.Join(h.pairings(), folderFor(creds)),
	}, nil
}

// folderFor names a folder for each pairing, which keeps a process of an old one out of the new one's state.
func folderFor(creds channel.Credentials) string {
	sum := sha256.Sum256(creds.PhoneKey)
	return hex.EncodeToString(sum[:8])
}
