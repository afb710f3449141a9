// Package store says what the relay needs from a database. Packages bolt and
// dynamo provide it, and package storetest holds both to one contract.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

var (
	// ErrNotFound means absent, expired, already spent, or not the caller's.
	ErrNotFound = errors.New("not found")
	// ErrSlotTaken means that a live pairing already has the slot.
	ErrSlotTaken = errors.New("the pairing slot is taken")
	// ErrFull means that there is no room to store more. Deleting still works.
	ErrFull = errors.New("the disk is full")
	// ErrNewerFormat means that a later release wrote the data, which is left as it is.
	ErrNewerFormat = errors.New("the data was written by a newer relay; upgrade this one")
)

// Store keeps channels and their mailboxes. A write is durable when it
// returns. Any error not named here is a passing fault: the write may or may
// not have happened, and the call may be repeated.
type Store interface {
	// Open stores a new channel and the pairing that leads to it, or returns
	// ErrSlotTaken.
	Open(ctx context.Context, channel Channel, pairing Pairing, now time.Time) error
	// Claim gives the slot's channel its gateway token. Every claim but the
	// first gets ErrNotFound.
	Claim(ctx context.Context, slot string, token Hash, now time.Time) (Pairing, error)
	// FailedClaims counts the source's failed claims in this RateWindow.
	FailedClaims(ctx context.Context, source string, now time.Time) (int, error)
	// FailClaim adds one to FailedClaims.
	FailClaim(ctx context.Context, source string, now time.Time) error

	// Channel returns a channel that has not lapsed, or ErrNotFound.
	Channel(ctx context.Context, id string, now time.Time) (Channel, error)
	// SetDevice replaces a channel's device and forgets its last Notice, or
	// returns ErrNotFound.
	SetDevice(ctx context.Context, id string, device notify.Device) error
	// DropDevice removes a channel's device, or returns ErrNotFound if it has
	// another or none.
	DropDevice(ctx context.Context, id string, device notify.Device) error
	// Delete revokes a channel and removes its messages.
	Delete(ctx context.Context, id string) error

	// Admit checks a push's token, counts the push and its Usage, records its
	// Notice and, if it is the app's, stops the channel from lapsing. These are
	// one step so that they can be one call to DynamoDB. With a wrong token or
	// no channel it changes nothing and returns ErrNotFound.
	Admit(ctx context.Context, push Push, now time.Time) (Admission, error)
	// ForgetNotice makes the next Admission's LastNotice zero, and returns what
	// it would have been. It may return ErrNotFound.
	ForgetNotice(ctx context.Context, id string) (Notice, error)
	// Put stores a message, replacing one with the same id.
	Put(ctx context.Context, box Mailbox, message Message) error
	// List returns the first Page of live messages in id order, and removes
	// expired ones that it passes.
	List(ctx context.Context, box Mailbox, now time.Time) ([]Message, error)
	// Take removes listed messages and returns those that no other call took,
	// in order. It may return some along with an error.
	Take(ctx context.Context, box Mailbox, messages []Message) ([]Message, error)
	// Ack removes the messages that still hold the bytes their receipts name.
	Ack(ctx context.Context, channel string, recipient wire.Role, receipts []Receipt) error
	// Watch signals, until ctx ends, whenever the mailbox may have gained a
	// message. The Go channel is closed when the mailbox's channel may be gone.
	Watch(ctx context.Context, box Mailbox) <-chan struct{}
}
