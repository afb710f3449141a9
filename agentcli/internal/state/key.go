package state

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Key returns a fingerprint of some texts, which is fit to be a file's name.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil))
}
