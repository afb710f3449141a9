package program

import (
	"path"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A manifest is where a package manager lists a project's packages, and locks their versions.
type manifest struct {
	programs string
	// adds holds the subcommands that change both files if they name a package, and relocks those that always
	// change the lock file.
	adds, relocks string
	// Of several lock files, the first is the one that a new project gets.
	file, locks string
}

const nodeAdds = "install|i|in|add|a|uninstall|un|remove|rm|r"

var manifests = []manifest{
	{"npm", nodeAdds, "update|up|upgrade|dedupe", "package.json", "package-lock.json npm-shrinkwrap.json"},
	{"npm", "", "audit fix", "package.json", "package-lock.json npm-shrinkwrap.json"},
	{"npm", "", "install|i --package-lock-only", "package.json", "package-lock.json npm-shrinkwrap.json"},
	{"pnpm", nodeAdds, "update|up|upgrade|dedupe", "package.json", "pnpm-lock.yaml"},
	{"pnpm", "", "install|i --lockfile-only|--no-frozen-lockfile", "package.json", "pnpm-lock.yaml"},
	{"yarn", "add|remove", "up|upgrade|dedupe", "package.json", "yarn.lock"},
	{"yarn", "workspace * add|remove", "", "package.json", "yarn.lock"},
	{"bun", nodeAdds, "update", "package.json", "bun.lock bun.lockb"},
	{"deno", "add|remove", "update", "deno.json", "deno.lock"},
	{"cargo", "add|remove|rm", "update|generate-lockfile", "Cargo.toml", "Cargo.lock"},
	{"go", "get", "mod tidy !-diff", "go.mod", "go.sum"},
	{"poetry", "add|remove", "update|lock", "pyproject.toml", "poetry.lock"},
	{"uv", "add|remove", "lock", "pyproject.toml", "uv.lock"},
	{"uv", "", "sync -U|-P|--upgrade*", "pyproject.toml", "uv.lock"},
	{"pdm", "add|remove", "update|lock", "pyproject.toml", "pdm.lock"},
	{"rye", "add|remove", "lock", "pyproject.toml", "requirements.lock"},
	{"pixi", "add|remove", "update|lock", "pixi.toml", "pixi.lock"},
	{"pipenv", "install|uninstall", "update|upgrade|lock", "Pipfile", "Pipfile.lock"},
	{"bundle bundler", "add|remove", "update|lock", "Gemfile", "Gemfile.lock"},
	{"composer", "require|remove", "update|upgrade", "composer.json", "composer.lock"},
	{"dart flutter", "pub add|remove", "pub upgrade|downgrade", "pubspec.yaml", "pubspec.lock"},
	{"mix", "", "deps.update|deps.unlock", "mix.exs", "mix.lock"},
	{"pod", "", "update", "Podfile", "Podfile.lock"},
	{"swift", "", "package update", "Package.swift", "Package.resolved"},
	{"nix", "", "flake update|lock", "flake.nix", "flake.lock"},
}

// changeManifests records the files that adding, removing or updating a package rewrites.
func (c *call) changeManifests() {
	const leavesThem = "-g|--global|--location=global|--no-save|--check|--check-exists|--script"
	for _, m := range manifests {
		if !c.Is(m.programs) {
			continue
		}
		l := argv.ReadLine(c.Args)
		args, adds := argv.After(c.Args, m.adds)
		adds = adds && m.adds != "" && len(argv.Parse(args, c.installFlags()).Operands) > 0
		if !adds && (m.relocks == "" || !l.Fits(m.relocks)) || l.HasFlag(leavesThem) && !c.Is("bundle bundler") {
			continue
		}
		dir := c.Scope.Dir
		if named := l.Value(packageDirFlags + " --directory --project --working-dir"); !named.Empty() {
			dir = c.Scope.Abs(named)
		}
		file := c.nearest(dir, m.file)
		if adds || c.Name == "go" {
			c.Writes(file)
		}
		if !l.HasFlag("--no-package-lock|--no-lockfile") {
			c.Writes(c.nearest(file.TrimSuffix("/"+m.file), m.locks))
		}
	}
}

// installFlags returns the flags of the program's installer that take a value.
func (c *call) installFlags() string {
	for _, in := range installers {
		if c.Is(in.programs) {
			return in.valued
		}
	}
	return ""
}

// nearest returns the file of one of the names in a folder or above it within its repository, or else a new one.
func (c *call) nearest(start word.Word, names string) word.Word {
	for dir := path.Clean(start.String()); start.Known() && path.IsAbs(dir) && dir != "/"; dir = path.Dir(dir) {
		for name := range strings.FieldsSeq(names) {
			if file := word.Of(dir + "/" + name); c.Exists(file) {
				return file
			}
		}
		if c.Exists(word.Of(dir + "/.git")) {
			break
		}
	}
	return start.Under(word.Of(names).Before(" "))
}
