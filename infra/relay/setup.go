package main

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/agentconstitution/agent-constitution/infra/internal/setupcode"
)

// localURL prefers the name localhost, since passkeys cannot be tied to an IP address.
func localURL(scheme string, address *net.TCPAddr) string {
	host := address.IP.String()
	if address.IP.IsLoopback() || address.IP.IsUnspecified() {
		host = "localhost"
	}
	return scheme + "://" + net.JoinHostPort(host, strconv.Itoa(address.Port))
}

// setupLink puts the key in the fragment, which a browser sends to no server.
func setupLink(base, key string) string {
	return strings.TrimRight(base, "/") + "/#key=" + url.QueryEscape(key)
}

// showSetup prints the link and, for a person at a terminal, its QR code.
func showSetup(stdout io.Writer, link string) {
	fmt.Fprintf(stdout, "setup link: %s\n", link)
	if file, ok := stdout.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return
	}
	code, err := setupcode.Draw(link)
	if err != nil {
		return // The link is too long for a code, and has been shown.
	}
	advice := "Scan it with your phone."
	if !strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "https://localhost:") {
		advice = "A phone cannot open this address: it needs an HTTPS one, given with --url.\n" +
			"On this computer, open the link in a browser."
	}
	fmt.Fprintf(stdout, "\n%s\n%s It lets its holder pair through your relay, so keep it from the agent.\n",
		code, advice)
}
