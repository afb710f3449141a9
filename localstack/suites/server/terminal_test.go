//go:build server

package server

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// scan reads the code on a screen with the decoder that the app uses.
func scan(t *testing.T, screen string) string {
	const script = `
		const rows = JSON.parse(fs.readFileSync(0)).map(row => [...row]), scale = 4
		const width = rows[0].length * scale, height = rows.length * 2 * scale
		const pixels = new Uint8ClampedArray(width * height * 4).map((_, i) => {
			const x = Math.floor(i / 4 % width / scale), y = Math.floor(i / 4 / width / scale)
			return (y % 2 ? "█▄" : "█▀").includes(rows[y >> 1][x]) ? 0 : 255
		})
		process.stdout.write(require("jsqr")(pixels, width, height, {inversionAttempts: "dontInvert"}).data)`
	rows, err := json.Marshal(regexp.MustCompile(`(?m)^[ █▀▄]{20,}$`).FindAllString(screen, -1))
	harness.Must(t, err)
	cmd := exec.Command(harness.Tool(t, "node", "node"), "-e", script)
	cmd.Dir, cmd.Stdin = filepath.Join(harness.Root(), "app"), strings.NewReader(string(rows))
	return harness.Start(t, cmd).Wait().Want(0).Stdout
}

func TestAtATerminalTheSetupLinkIsACodeThatScans(t *testing.T) {
	for url, advice := range map[string]string{"https://relay.example.com": "Scan it with your phone", "": "A phone cannot open"} {
		data := t.TempDir()
		cmd := exec.Command(harness.Bin(t, "relay"), "--listen", "127.0.0.1:0", "--data", data, "--url", url)
		cmd.Env = harness.Env(data)
		screen := terminal.Start(t, cmd)
		screen.Await("keep it from the agent")
		key, err := os.ReadFile(filepath.Join(data, "relay.key"))
		harness.Must(t, err)
		link := scan(t, screen.Text())
		harness.Contains(t, link, url+"/#key="+strings.TrimSpace(string(key)))
		harness.Contains(t, screen.Text(), "setup link: "+link+"\n", advice)
	}
}
