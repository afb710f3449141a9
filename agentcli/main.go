// Command agentcli is the agent's side of Agent Constitution.
package main

import (
	"os"
	"runtime/debug"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/cli"
)

// version is set by the Makefile.
var version string

func main() { os.Exit(cli.Main(release())) }

// release falls back on the module's version, which go install records.
func release() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version
	}
	return "dev"
}
