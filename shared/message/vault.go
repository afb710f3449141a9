package message

import (
	"fmt"
	"strings"
	"time"
)

// ReleaseLife is how long released values are good for.
const ReleaseLife = time.Minute

// The limits of a release.
const (
	MaxVaultFields    = 50
	MaxVaultFieldName = 64
	MaxVaultValue     = 8 << 10
	MaxVaultTotal     = 16 << 10
)

// Where released values go.
const (
	UseRun  = "run"
	UseFill = "fill"
	UseGet  = "get"
)

// VaultTypes returns the types of item that can be asked for.
func VaultTypes() []string {
	return []string{"identity", "payment", "ssn", "bank_account", "otp", "custom"}
}

// VaultRequest asks the owner to release one item to one process.
type VaultRequest struct {
	RequestID string   `json:"requestId"`
	ItemType  string   `json:"itemType"`
	Fields    []string `json:"fields,omitempty"`
	Reason    string   `json:"reason"`
	Use       string   `json:"use"`
	Command   string   `json:"command,omitempty"`
	Program   string   `json:"program,omitempty"`
	Cwd       string   `json:"cwd,omitempty"`
	// PublicKey is what the values are sealed to.
	PublicKey   Bytes `json:"publicKey"`
	WaitSeconds int   `json:"waitSeconds"`
}

// MessageType implements Message.
func (VaultRequest) MessageType() string { return "vault_request" }

// VaultWaiting tells the phone the agent's time, so that a release can be dated by it.
type VaultWaiting struct {
	RequestID string `json:"requestId"`
	WaitedMs  int64  `json:"waitedMs"`
}

// MessageType implements Message.
func (VaultWaiting) MessageType() string { return "vault_waiting" }

// VaultResponse is the owner's decision on one VaultRequest.
type VaultResponse struct {
	Response
	Sealed Bytes `json:"sealed,omitempty"`
	// ReleasedAfterMs is how long the agent had waited, at least, at the release.
	ReleasedAfterMs int64 `json:"releasedAfterMs,omitempty"`
}

// MessageType implements Message.
func (VaultResponse) MessageType() string { return "vault_response" }

// VaultFields are released values by name. They are secret.
type VaultFields map[string]string

// Validate checks the limits. Its errors hold no value.
func (f VaultFields) Validate() error {
	if len(f) == 0 || len(f) > MaxVaultFields {
		return fmt.Errorf("a release has 1 to %d fields, not %d", MaxVaultFields, len(f))
	}
	total := 0
	for name, value := range f {
		if !IsVaultFieldName(name) {
			return fmt.Errorf("a field's name is 1 to %d of a-z, 0-9 and _, not %.80q", MaxVaultFieldName, name)
		}
		if value == "" || len(value) > MaxVaultValue || strings.Contains(value, "\x00") {
			return fmt.Errorf("the field %s must be 1 to %d bytes with no NUL", name, MaxVaultValue)
		}
		total += len(value)
	}
	if total > MaxVaultTotal {
		return fmt.Errorf("the fields are over %d bytes together", MaxVaultTotal)
	}
	return nil
}

// IsVaultFieldName reports whether a field can have this name.
func IsVaultFieldName(name string) bool {
	return name != "" && len(name) <= MaxVaultFieldName &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// VaultFieldName turns what people call a field, such as "API key", into its name.
func VaultFieldName(label string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(label), func(r rune) bool {
		return r == ' ' || r == '-' || r == '.'
	}), "_")
}
