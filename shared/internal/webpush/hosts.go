package webpush

import (
	"net/url"
	"regexp"
	"strings"
)

// maxEndpoint is several times the longest address that a push service issues.
const maxEndpoint = 2048

// serviceOrigin returns an endpoint's origin, if it is at a known push service.
// An endpoint comes from a caller, so any other host would let that caller aim
// the relay's requests at its own network.
func serviceOrigin(endpoint string) (string, bool) {
	parsed, err := url.Parse(endpoint)
	if err != nil || len(endpoint) > maxEndpoint || parsed.Scheme != "https" || parsed.User != nil {
		return "", false
	}
	host := strings.TrimSuffix(parsed.Host, ":443")
	if strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return "", false
	}
	// Chromium also issues addresses on numbered hosts, such as jmt17.google.com.
	numbered, _ := regexp.MatchString(`^jmt[0-9]{1,3}\.google\.com$`, host)
	switch {
	case host == "fcm.googleapis.com",
		numbered,
		host == "updates.push.services.mozilla.com",
		strings.HasSuffix(host, ".push.apple.com"),
		strings.HasSuffix(host, ".notify.windows.com"):
		return "https://" + host, true
	}
	return "", false
}
