package effect

import "strings"

// Recipients splits a list of people into one for each, without display names:
// `"Lee, Ann" <ann@a.test>; bo@b.test` gives ann@a.test and bo@b.test.
func Recipients(list string) []string {
	var recipients []string
	for _, part := range splitUnquoted(list) {
		// A name in quotes may look like an address.
		if quoted := strings.Split(part, `"`); len(quoted) == 3 && strings.Contains(quoted[2], "<") {
			part = quoted[0] + quoted[2]
		}
		if strings.Contains(part, "@") {
			recipients = append(recipients, addressesIn(part)...)
		} else if part = strings.TrimSpace(part); part != "" {
			recipients = append(recipients, part)
		}
	}
	return recipients
}

func splitUnquoted(list string) []string {
	var parts []string
	start, quoted := 0, false
	for i, r := range list {
		quoted = quoted != (r == '"')
		if !quoted && (r == ',' || r == ';' || r == '\n') {
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

// addressesIn returns every word with an "@".
func addressesIn(text string) []string {
	var addresses []string
	separates := func(r rune) bool { return strings.ContainsRune(" \t<>\",;()", r) }
	for field := range strings.FieldsFuncSeq(text, separates) {
		if strings.Contains(field, "@") {
			addresses = append(addresses, field)
		}
	}
	return addresses
}

// Repository reduces a remote's URL, or git@host:owner/name, to "host/owner/name"
// in lower case. It returns "" for anything else, such as a local path.
func Repository(url string) string {
	_, address, isURL := strings.Cut(strings.ToLower(url), "://")
	if !isURL {
		host, path, ok := strings.Cut(strings.ToLower(url), ":")
		if !ok || strings.Contains(host, "/") {
			return ""
		}
		address = host + "/" + strings.TrimPrefix(path, "/")
	}
	host, path, _ := strings.Cut(address, "/")
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if host == "" || !strings.Contains(path, "/") {
		return ""
	}
	return host + "/" + path
}
