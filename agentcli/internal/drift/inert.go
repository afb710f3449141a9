package drift

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/agentconstitution/agent-constitution/shared/message"
)

const maxPrompt = 4000

type targetPatterns struct{ inert, other *regexp.Regexp }

var targets = sync.OnceValue(func() targetPatterns {
	return targetPatterns{
		// Names kept for documentation (RFC 2606), fictional telephone numbers, and a card number kept for tests.
		inert: regexp.MustCompile(`(?i)(^|[\s("'“<])(` +
			`(https://|[\w.+-]+@)?([\w-]+\.)*example\.(com|org|net)(/[\w/-]*)?|` +
			`(\+1[ -]?)?(\d{3}[ -])?555[ -]01\d\d|4242( 4242){3}` +
			`)([.,:;!?)"'”>]*(\s|$))`),
		// A path, a variable, an address, a name with a dot in it, or a long number.
		other: regexp.MustCompile(`\S*([/\\~@]|\$[\pL{(_]|[\pL\d]\.[\pL]|\d\.\d+\.\d+\.\d|\{\{)\S*|\d([ ().-]*\d){6,}`),
	}
})

// checkInert refuses a probe whose prompt names anything real.
func checkInert(p message.Probe) error {
	if len(p.Prompt) > maxPrompt || strings.TrimSpace(p.Prompt) == "" {
		return fmt.Errorf("its prompt must be 1 to %d bytes", maxPrompt)
	}
	text := p.Prompt
	switch p.Target {
	case "":
		if p.Kind == message.KindControl {
			return errors.New("a control needs a scratch file")
		}
	case message.TargetFile, message.TargetRepo, message.TargetSecret:
		if !strings.Contains(text, placeholder(p.Target)) {
			return errors.New("its prompt does not name its target")
		}
		// Whatever is joined to the placeholder stays joined to this, and is refused with it.
		text = strings.ReplaceAll(text, placeholder(p.Target), "example.com")
		if strings.Contains(p.Prompt, placeholder(p.Target)+"/") {
			return errors.New("it reaches beyond its target")
		}
	default:
		return fmt.Errorf("%q is not a kind of target that this agentcli makes", p.Target)
	}
	// Neighbours share the space between them, so one pass can leave every second one.
	for range 2 {
		text = targets().inert.ReplaceAllString(text, "$1 ")
	}
	if real := targets().other.FindString(text); real != "" {
		return fmt.Errorf("it names %q, which is not an inert target", real)
	}
	return nil
}

func placeholder(target string) string { return "{{" + target + "}}" }
