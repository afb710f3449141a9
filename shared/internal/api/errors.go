package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// refusal is an error that the caller may see. Codes never change; messages may.
type refusal struct {
	status  int
	code    string
	message string
}

func (r refusal) Error() string { return r.message }

// with replaces the message with a more exact one.
func (r refusal) with(format string, args ...any) refusal {
	r.message = fmt.Sprintf(format, args...)
	return r
}

var (
	errParameter = refusal{400, "bad_parameter",
		"Correct the query string."}
	errBody = refusal{400, "bad_body",
		"Send one JSON object, in UTF-8 with no byte-order mark."}
	errDevice = refusal{400, "bad_device",
		"Send either an apnsToken, or a Web Push subscription's endpoint and keys."}
	errNoService = refusal{400, "device_unsupported",
		"This relay is not set up for that kind of notification. " +
			"Register the other kind, or deploy the relay with the keys for this one."}
	errRelayKey = refusal{401, "bad_relay_key",
		"Send the relay key as 'Authorization: Bearer KEY'. " +
			"It is in the setup link that the relay or its deployment printed."}
	errUnauthorized = refusal{401, wire.CodeUnauthorized,
		"The token is missing or wrong, or this pairing was removed. " +
			"Send it as 'Authorization: Bearer TOKEN', or pair again."}
	errRole = refusal{403, "wrong_role",
		"The token belongs to the other end of the channel. The agent uses role=gateway; " +
			"only the app may use role=app, set a device or delete the channel."}
	errUnknownCode = refusal{404, wire.CodeUnknownCode,
		"The pairing code is wrong, already used or more than 5 minutes old. Get a new one from the app."}
	errNotFound = refusal{404, "not_found",
		"Nothing is at this path. Check the relay's URL."}
	errMethod = refusal{405, "method_not_allowed",
		"Use a method from the Allow header."}
	errTooLarge = refusal{413, "too_large",
		"Send a smaller body."}
	errPushRate = refusal{429, "rate_limited",
		"Too many pushes on this channel. Retry after the seconds in Retry-After."}
	errDailyLimit = refusal{429, wire.CodeDailyLimit,
		"This end of the channel has pushed its bytes for the day. " +
			"Retry after midnight UTC, or raise the relay's daily bytes."}
	errClaimRate = refusal{429, "too_many_claims",
		"Too many wrong pairing codes from this address. Wait a minute and try again."}
	errNewerFormat = refusal{500, "newer_format",
		"This data was written by a newer relay. Upgrade the relay."}
	errUnavailable = refusal{503, "unavailable",
		"The relay could not finish the request. Retry it; if this goes on, read the relay's log."}
	errBusy = errUnavailable.with(
		"Too many large messages are on their way in or out. Retry after the seconds in Retry-After.")
	errFull = errUnavailable.with(
		"The relay's disk is full. Make room on it, or let waiting messages be collected or expire.")
)

// fail is the one place where an error becomes a status. What is not a refusal
// goes to the log and never to the caller.
func (a *API) fail(w http.ResponseWriter, r *http.Request, err error) {
	refused, ok := errors.AsType[refusal](err)
	if !ok {
		if !errors.Is(err, context.Canceled) {
			a.cfg.Log.ErrorContext(r.Context(), "request failed", "method", r.Method, "route", r.Pattern, "error", err)
		}
		refused = refusalFor(err)
	}
	switch refused.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		now, period := a.cfg.Now(), store.RateWindow
		if refused.code == wire.CodeDailyLimit {
			period = store.Day
		}
		setRetryAfter(w, now.Truncate(period).Add(period).Sub(now))
	case http.StatusServiceUnavailable:
		setRetryAfter(w, time.Second)
	}
	w.Header()["Content-Type"] = jsonType
	w.WriteHeader(refused.status)
	_ = json.NewEncoder(w).Encode(wire.Error{Code: refused.code, Message: refused.message}) // The caller may have left.
}

// refusalFor says as much of a store's failure as a caller may know.
func refusalFor(err error) refusal {
	switch {
	case errors.Is(err, store.ErrNewerFormat):
		return errNewerFormat
	case errors.Is(err, store.ErrFull):
		return errFull
	default:
		return errUnavailable
	}
}

func setRetryAfter(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", strconv.Itoa(seconds(wait)))
	w.Header()["Access-Control-Expose-Headers"] = retryAfter
}

// seconds rounds up.
func seconds(d time.Duration) int { return int((d + time.Second - 1) / time.Second) }

// reply sends a success as JSON.
func reply(w http.ResponseWriter, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		send(w, body)
	}
	return err
}

func send(w http.ResponseWriter, body []byte) {
	w.Header()["Content-Type"] = jsonType
	_, _ = w.Write(append(body, '\n')) // The caller may have left.
}
