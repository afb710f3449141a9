package vault

import (
	"context"
	"crypto/sha256"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// fakeLine is a relay that says every message has an hour to live, with a phone behind it.
type fakeLine struct {
	sent    chan []byte
	replies chan message.Message
}

func (l fakeLine) SendBytes(_ context.Context, _ channel.Address, data []byte) (bool, error) {
	l.sent <- data
	return true, nil
}

func (l fakeLine) Await(ctx context.Context, _ string) ([]channel.Received, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case m := <-l.replies:
		data, err := message.Marshal(m)
		return []channel.Received{{Signed: channel.Signed{Data: data}, ExpiresIn: time.Hour}}, err
	}
}

func (fakeLine) Ack(context.Context, ...channel.Received) error { return nil }

// askOnce runs phone against one request that waits five minutes.
func askOnce(t *testing.T, a Asker, phone func(line fakeLine, approval message.VaultResponse)) (Release, error) {
	t.Helper()
	line := fakeLine{make(chan []byte, 100), make(chan message.Message, 1)}
	a.Line, a.Sent = line, func(bool) {}
	a.Attend = func(string) func(string, string) { return func(string, string) {} }
	if a.Now == nil {
		a.Now = time.Now
	}
	if a.Allowed == nil {
		a.Allowed = func(context.Context) error { return nil }
	}
	go func() {
		data := <-line.sent
		var request message.VaultRequest
		sealed, err := channel.SealRelease(data, message.VaultFields{"code": "123456"})
		if err := errors.Join(err, message.Unmarshal(data, &request)); err != nil {
			t.Error(err)
		}
		hash := sha256.Sum256(data)
		phone(line, message.VaultResponse{Response: message.Response{RequestID: request.RequestID, RequestHash: hash[:], Decision: message.Approved}, Sealed: sealed})
	}()
	return a.Ask(t.Context(), message.VaultRequest{ItemType: "otp", WaitSeconds: 300})
}

func TestADelayComesOutOfTheSixtySeconds(t *testing.T) {
	const s = time.Second
	for _, c := range []struct{ releasedAfter, arrives, left time.Duration }{
		{0, 0, 60 * s}, {200 * s, 200 * s, 60 * s}, {20 * s, 79 * s, 1 * s}, {20 * s, 80 * s, 0}, {20 * s, 290 * s, 0},
		{-time.Hour, 30 * s, 30 * s}, {time.Hour, 30 * s, 60 * s},
	} {
		synctest.Test(t, func(t *testing.T) {
			release, err := askOnce(t, Asker{}, func(line fakeLine, approval message.VaultResponse) {
				time.Sleep(c.arrives)
				approval.ReleasedAfterMs = c.releasedAfter.Milliseconds()
				line.replies <- approval
			})
			if c.left == 0 && (!errors.Is(err, ErrLate) || release.Fields != nil) {
				t.Errorf("%+v: got %v, want it refused as late", c, err)
			}
			if c.left > 0 && (err != nil || time.Until(release.Until) != c.left || release.Fields["code"] != "123456") {
				t.Errorf("%+v: got %v left (%v)", c, time.Until(release.Until), err)
			}
		})
	}
}

func TestAPhoneThatOpensLateLearnsTheAgentsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release, err := askOnce(t, Asker{}, func(line fakeLine, approval message.VaultResponse) {
			time.Sleep(249 * time.Second)
			var waiting message.VaultWaiting
			for len(line.sent) > 0 {
				_ = message.Unmarshal(<-line.sent, &waiting)
			}
			approval.ReleasedAfterMs = waiting.WaitedMs
			line.replies <- approval
		})
		if left := time.Until(release.Until); err != nil || left != 51*time.Second {
			t.Errorf("got %v left (%v), want 51s", left, err)
		}
	})
}

func TestTimeAsleepCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asleep time.Duration
		_, err := askOnce(t, Asker{Now: func() time.Time { return time.Now().Add(asleep) }}, func(line fakeLine, approval message.VaultResponse) {
			asleep = time.Hour
			line.replies <- approval
		})
		if !errors.Is(err, ErrLate) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnAnswerToOtherBytesIsNoAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := askOnce(t, Asker{}, func(line fakeLine, approval message.VaultResponse) {
			approval.RequestHash[0]++
			line.replies <- approval
		})
		if !errors.Is(err, ErrUnanswered) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAPauseOvertakesARelease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var standing error
		release, err := askOnce(t, Asker{Allowed: func(context.Context) error { return standing }}, func(line fakeLine, approval message.VaultResponse) {
			standing = ErrPaused
			line.replies <- approval
		})
		if !errors.Is(err, ErrPaused) || release.Fields != nil {
			t.Errorf("got %v", err)
		}
	})
}
