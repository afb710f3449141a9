package program

import (
	"encoding/json"
	"path"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// An installer is a subcommand whose operands are packages to add. With none it
// installs what the project already lists.
type installer struct{ programs, sub, valued string }

const (
	nodeInstallFlags = packageDirFlags + " " + workspaceFlags + ` --registry --tag --omit --include --loglevel --cache
		--reporter --store-dir --network-timeout --cache-folder --before --cpu --os --backend --mode`
	pipFlags = `-r -c -e -i -t -f -p --requirement --constraint --editable --index-url --extra-index-url --target
		--prefix --root --find-links --python --trusted-host --upgrade-strategy --only-binary --no-binary --cache-dir
		--group -G --extra --optional --package --index --source --timeout --platform --python-version --progress-bar`
	systemInstallers = "apt apt-get aptitude yum dnf microdnf tdnf zypper apk pkg port snap opkg xbps-install eopkg"
)

var installers = []installer{
	{"npm", "install|i|add|in|link", nodeInstallFlags + " -w"},
	{"pnpm bun cnpm", "install|i|add|a", nodeInstallFlags},
	{"yarn", "... add", nodeInstallFlags},
	{"deno jsr", "add|install", "--allow-* -n --name --config"},
	{"pip pipx pipenv", "install|inject", pipFlags},
	{"uv", "pip|tool install", pipFlags},
	{"uv poetry pdm rye pixi", "add", pipFlags},
	{"conda mamba micromamba", "install|create", "-n -p -c -f --name --prefix --channel --file --clone"},
	{"cargo", "add|install|binstall", "-p -F --path --features --version --package --root --rename --target"},
	{"go", "get|install", "-tags -ldflags -gcflags -C -modfile"},
	{"gem", "install|i", "-v -i -g --version --install-dir --source"},
	{"bundle bundler", "add", "-v -g --version --group"},
	{"composer", "... require", "-d --working-dir"},
	{"dotnet", "add ... package", "-v --version"},
	{"dotnet", "tool|workload install", "--version --tool-path"},
	{"dart flutter", "pub add", ""},
	{"brew flatpak winget choco scoop mas luarocks opam cabal stack", "install", ""},
	{"nimble vcpkg conan asdf mise volta sdk pecl", "install", ""},
	{"brew", "reinstall|tap", ""},
	{"nix", "profile install|add", ""},
	{"gh helm kubectl krew vagrant", "extension|plugin|krew install", ""},
	{"rustup", "component|target|toolchain add|install", ""},
	{"ansible-galaxy", "... install", "-r -p"},
	{"cpan cpanm easy_install install-module install-package", "", "-l -L"},
	{systemInstallers, "install|add|in|reinstall|groupinstall", "-t -o -c --repository --virtual"},
}

func (c *call) installByTable() {
	c.changeManifests()
	for _, in := range installers {
		if !c.Is(in.programs) {
			continue
		}
		if args, ok := argv.After(c.Args, in.sub); ok {
			o := argv.Parse(args, in.valued)
			c.installs(append(o.Operands, o.Values("--git")...).Without(c.isOwnPackage)...)
			return
		}
	}
}

// isOwnPackage reports whether an operand names the project itself, or a folder of it.
func (c *call) isOwnPackage(name word.Word) bool {
	if c.Name == "go" {
		return !name.Before("/").Contains(".") || name.HasPrefix(".")
	}
	return name.Like(".|..|.[*|./*|../*|/*") && !name.Like("*.whl|*.tgz|*.tar.gz|*.deb|*.rpm")
}

func (c *call) installs(packages ...word.Word) {
	if len(packages) > 0 {
		c.Found(installs, "installs "+word.List(packages).Brief(), shell.Targets(effect.Other, packages...)...)
	}
}

// runsPackage handles the wrappers that fetch a package in order to run it.
func (c *call) runsPackage(w wrapping) {
	name := word.Or(w.Value("--package --from --spec"), w.command.At(0))
	switch {
	case c.Name == "uv" && w.sub == "run":
		c.installs(w.Values("--with -w")...)
	case name.Empty() || name.HasSuffix(".py") || c.isOwnPackage(name) || w.Surely("--no --no-install --offline"):
	case c.Is("npx bunx") && c.isProjectTool(word.Or(w.Value("-p"), name)):
	default:
		c.Found(installs, "fetches and runs "+name.Brief(), shell.Targets(effect.Other, name)...)
	}
}

// commonTools are taken to be the project's own where there is no project to look at.
const commonTools = `tsc tsx ts-node jest vitest mocha eslint prettier biome playwright cypress vite next webpack rollup
	esbuild turbo nx prisma drizzle-kit tailwindcss husky lint-staged rimraf`

// isProjectTool reports whether the project has, or lists, a package or its program.
func (c *call) isProjectTool(name word.Word) bool {
	if name.TrimPrefix("@").Contains("@") || !name.Known() {
		return false
	}
	isProject := false
	for dir := c.Scope.Dir.String(); c.Scope.Local() && path.IsAbs(dir) && dir != "/"; dir = path.Dir(dir) {
		modules := word.Of(dir + "/node_modules")
		if c.Exists(modules.Append("/.bin").Under(name)) || c.Exists(modules.Under(name)) {
			return true
		}
		var manifest struct{ Dependencies, DevDependencies map[string]string }
		text, ok := c.Contents(c.Open(word.Of(dir + "/package.json")))
		if ok && json.Unmarshal([]byte(text.TrimPrefix("\ufeff").String()), &manifest) == nil {
			isProject = true
		}
		for _, listed := range packagesOf(name.String()) {
			if manifest.Dependencies[listed] != "" || manifest.DevDependencies[listed] != "" {
				return true
			}
		}
	}
	return !isProject && name.In(commonTools)
}

// packagesOf returns the names that a program's package may have.
func packagesOf(program string) []string {
	if program == "tsc" {
		return []string{"typescript"}
	}
	scope := "@" + program
	return []string{program, program + "-cli", scope + "/cli", scope + "/test", scope + "js/" + program}
}
