package rule

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

func certain(is bool) certainty {
	if is {
		return yes
	}
	return no
}

// wildcard reports whether text matches a pattern in which "*" is any text at all.
func wildcard(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	text, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 || !ok {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}

func branchIs(entry, branch string) certainty { return certain(wildcard(entry, branch)) }

// hostIs takes a name to cover its subdomains.
func hostIs(entry, host string) certainty {
	entry, host = strings.TrimSuffix(strings.ToLower(entry), "."), strings.TrimSuffix(strings.ToLower(host), ".")
	return certain(wildcard(entry, host) || wildcard("*."+entry, host))
}

// domainOf returns the domain that an entry names as a whole, or "".
func domainOf(entry string) string {
	domain := strings.TrimPrefix(strings.TrimPrefix(entry, "*"), "@")
	if strings.Contains(domain, "@") || !strings.Contains(domain, ".") || digits(domain) != "" {
		return ""
	}
	return strings.TrimPrefix(domain, ".")
}

// digits returns a phone number's digits with no leading zeros, or "" for other text.
func digits(text string) string {
	if strings.Trim(text, "0123456789+-(). ") != "" {
		return ""
	}
	return strings.TrimLeft(strings.Join(effect.Words(text), ""), "0")
}

// recipientIs reports whether an entry certainly names a recipient.
func recipientIs(entry, recipient string) certainty {
	entry, recipient = strings.ToLower(entry), strings.ToLower(recipient)
	if number := digits(entry); number != "" {
		return certain(number == digits(recipient))
	}
	if strings.ContainsAny(recipient, ",; <>") {
		return certain(entry == recipient)
	}
	_, domain, _ := strings.Cut(recipient, "@")
	return certain(wildcard(entry, recipient) || entry == "#"+recipient || domain != "" && domain == domainOf(entry))
}

// recipientMayBe is recipientIs for where a miss would let a call through.
func recipientMayBe(entry, recipient string) certainty {
	if recipientIs(entry, recipient) == yes {
		return yes
	}
	entry, recipient = strings.ToLower(entry), strings.ToLower(recipient)
	mailbox, domain, _ := strings.Cut(recipient, "@")
	untagged, _, _ := strings.Cut(mailbox, "+")
	whole := domainOf(entry)
	switch isAddress := mailbox != "" && domain != ""; {
	case isAddress && (entry == untagged+"@"+domain || whole != "" && strings.HasSuffix(domain, "."+whole)):
		return yes
	case mentions(entry, recipient):
		return maybe
	case isAddress, digits(entry) != "" && digits(recipient) != "":
		return no
	case strings.HasPrefix(recipient, "#") || strings.HasPrefix(recipient, "@"):
		// A name can be told from another name, and not from an id.
		return min(maybe, certain(!strings.ContainsAny(entry, "#@.") && digits(entry) == ""))
	}
	return maybe // An id or an alias could stand for anyone.
}

// mentions finds an entry in a list, after a display name, in a subdomain and in a regrouped number.
func mentions(entry, value string) bool {
	wanted, words := effect.Words(entry), effect.Words(value)
	if number := strings.Join(wanted, ""); strings.Trim(number, "0123456789") == "" {
		// Either may have a country code, in place of a leading zero.
		number, other := strings.TrimLeft(number, "0"), strings.TrimLeft(strings.Join(words, ""), "0")
		return strings.Contains(other, number) || strings.HasSuffix(number, other)
	}
	for _, word := range words {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}
