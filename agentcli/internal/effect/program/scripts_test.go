package program_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/program"
)

func TestLocalScriptsAreRead(t *testing.T) {
	env := machine(map[string]string{
		"scripts/clean.sh": "#!/usr/bin/env bash\nset -euo pipefail\ncd \"$(dirname \"${BASH_SOURCE[0]}\")/..\"\nrm -rf \"${1:-dist}\"\n",
		"scripts/test.sh":  "#!/bin/sh\nPYTHON=${PYTHON:-python3}\n$PYTHON -m pytest \"$@\"\n",
		"scripts/self.sh":  "./scripts/self.sh; git push",
		"lib.sh":           "OUT=build\nwipe() { rm -rf $OUT; }\n",
		"windows.sh":       "\ufeff#!/bin/sh\r\nif true; then\r\n  rm a # caf\xe9\r\nfi\r\n",
		"tool.py":          "#!/usr/bin/env python3\nrm = 1 (\n",
		"tidy.py":          "import shutil\nshutil.rmtree('photos')\n",
		"tidy.js":          "require('fs').rmSync('photos')\n",
		"tidy.rb":          "FileUtils.rm_rf('photos')\n",
		"tool":             "\x7fELF\x00rm a",
		"gradlew":          "#!/bin/sh\nexec \"$JAVACMD\" \"$@\"",
		"deploy.sh":        "echo nothing yet",
		"huge.sh":          strings.Repeat("#", effect.MaxCommand+1),
		"reset.sql":        "-- start again\nDROP TABLE orders;",
		"package.json":     `{"scripts": {"prebuild": "rimraf dist", "build": "tsc", "ship": "npm run build && vercel --prod", "loop": "npm run loop", "zap": "rm"}}`,
	})
	for command, want := range map[string]string{
		`./scripts/clean.sh`:                      "[delete] ./dist",
		`bash -x scripts/clean.sh photos`:         "[delete] ./photos",
		`cd web && sh ../scripts/clean.sh`:        "[delete] ./dist",
		`cat lib.sh - <<< wipe | sh`:              "[opaque] ",
		`. ./lib.sh; wipe`:                        "[delete] ./build",
		`. ./lib.sh`:                              "[] ",
		`scripts/test.sh -q`:                      "[] ",
		`scripts/self.sh`:                         "[git-push] ",
		`./windows.sh`:                            "[delete] ./a",
		`cat windows.sh | sh`:                     "[delete] ./a",
		`cp windows.sh b && sh b`:                 "[delete] ./a",
		`echo "; rm b" >> deploy.sh; ./deploy.sh`: "[delete] ./b",
		`./tool.py; ./tool; ./missing.sh`:         "[] ",
		`./gradlew test`:                          "[] ",
		`./deploy.sh`:                             "[] ",
		`sh huge.sh`:                              "[opaque] ",
		`psql -f reset.sql`:                       "[delete database] DROP TABLE orders",
		`sqlite3 a.db < reset.sql`:                "[delete] DROP TABLE orders",
		`npm run build`:                           "[delete] ./dist",
		`yarn ship`:                               "[delete deploy] ./dist",
		`npm run zap -- photos`:                   "[delete] ./photos",
		`npm run loop`:                            "[] ",
		`uv run tidy.py`:                          "[delete] ./photos",
		`python -m tidy`:                          "[delete] ./photos",
		`node tidy`:                               "[delete] ./photos",
		`rails runner tidy.rb`:                    "[delete] ./photos",
		`r=$(pwd || echo .); "$r"/windows.sh`:     "[delete] ./a",
		`git nuke`:                                "[delete] /home/dev/shop",
	} {
		r := program.Shell(command, env)
		if got := fmt.Sprint(r.Effects(), " ", targets(r, effect.Delete)); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestTheDigestFollowsTheScriptsThatWereRead(t *testing.T) {
	digest := func(command, script string) string {
		return program.Shell(command, machine(map[string]string{"a.sh": ". ./b.sh", "b.sh": script})).Scripts
	}
	if got := digest("cat a.sh; rm b.sh", "ls"); got != "" {
		t.Errorf("no script runs, yet the digest is %q", got)
	}
	first, again, edited := digest("sh a.sh", "rm a"), digest("sh a.sh", "rm a"), digest("sh a.sh", "rm b")
	if first == "" || first != again || first == edited {
		t.Errorf("got %q, then %q, and %q after an edit", first, again, edited)
	}
}

func TestALinkToAProtectedFileIsProtected(t *testing.T) {
	env := pairedEnv()
	env.Resolve = strings.NewReplacer("/home/dev/shop/link", "/home/dev/ws", "/home/dev/shop/keys", "/home/dev/.secrets").Replace
	for _, command := range []string{"echo x > link/AGENTS.md", "cat keys/*"} {
		if !program.Shell(command, env).Has(effect.Tamper) {
			t.Errorf("%q is not tamper", command)
		}
	}
}

func TestWhatCannotBeReadIsNeverHarmless(t *testing.T) {
	env := machine(map[string]string{
		"t/wipe.sh":  "rm -rf photos",
		"zero.sh":    "#!/bin/sh\x00\nr\x00m a\n",
		"seed.sql":   strings.Repeat("select 1;\n", effect.MaxCommand/10+1),
		"marked.sql": "\ufeffDROP TABLE a;\r\n",
		"wide.sql":   "\xff\xfeD\x00R\x00",
		"outer.sql":  `\i inner.sql`,
		"inner.sql":  "DROP TABLE a;",
	})
	for command, want := range map[string]string{
		`cd web && cd "$(git rev-parse --show-toplevel)" && ./t/wipe.sh`: "[delete] ./photos",
		`cd /srv/trunk && "$(git rev-parse --show-toplevel)/t/run.sh"`:   "[opaque] ",
		`sqlite3 a.db < marked.sql`:                                      "[delete] DROP TABLE a",
		`sqlite3 a.db < wide.sql`:                                        "[opaque] ",
		`./zero.sh`:                                                      "[delete] ./a",
		`psql -h localhost -f seed.sql`:                                  "[opaque] ",
		`psql -h localhost -f outer.sql`:                                 "[delete] DROP TABLE a",
		`cat seed inner.sql | sqlite3 dev.db`:                            "[delete] DROP TABLE a",
	} {
		r := program.Shell(command, env)
		if got := fmt.Sprint(r.Effects(), " ", targets(r, effect.Delete)); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

const recipes = `OUT ?= build
WIPE = $(RM) -r $(1)
.PHONY: all test
all: app
app: main.o
	$(CC) -o $@ $^ # link
	@rm -f *.o
test: all
	-rm -rf $(OUT) coverage.out $$tmp
	$(RUNNER) ./...
	docker rm -f test-db
tidy:
	$(call WIPE,$(OUT))
check: test
	rm -rf \
	  web
ship: all
ifdef CI
	git push origin main
endif
	$(MAKE) tidy OUT=photos
`

func TestCodeFilesAndRecipesAreReadButChoresStayQuiet(t *testing.T) {
	env := machine(map[string]string{
		"Makefile":     recipes,
		"wipe.py":      "import os, shutil\nBASE = os.path.expanduser('~/Pictures')\nshutil.rmtree(os.path.join(BASE, 'old'))\n",
		"tidy.rb":      "require 'fileutils'\nFileUtils.rm_rf(ARGV[0])\n",
		"ship.js":      "#!/usr/bin/env node\nrequire('child_process').execSync('git push origin main')\n",
		"report.py":    "import subprocess, tempfile, shutil\nd = tempfile.mkdtemp()\nsubprocess.run(cmd)\nshutil.rmtree(d)\n",
		"shadow.py":    "import os\nf = '/tmp/a'\ndef drop(f):\n    os.remove(f)\n",
		"test_shop.py": "import os\nos.remove(made)\nos.remove('test.db')\nsmtp.sendmail(a, b)\n",
		"test_home.py": "import shutil\nshutil.rmtree('/home/dev/Pictures')\n",
		"build.js":     "fs.rmSync('dist'); fs.rmSync(out); execSync(command)",
		"api.js":       "app.post('/', () => db.query('DELETE FROM a')); app.listen(80)",
		"sweep.js":     "fs.rmSync(out)",
		"package.json": `{"scripts": {"build": "node sweep.js", "sweep": "node sweep.js"}}`,
	})
	for command, want := range map[string]string{
		`python3 wipe.py`:               "[delete] /home/dev/Pictures/old",
		`python3 < wipe.py`:             "[delete] /home/dev/Pictures/old",
		`ruby tidy.rb photos`:           "[delete] ?",
		`./ship.js`:                     "[git-push] ",
		`uv run python report.py`:       "[delete] /tmp/XXXXXXXXXX",
		`python3 shadow.py`:             "[delete] ?",
		`python3 test_home.py`:          "[delete] /home/dev/Pictures",
		`npm run sweep`:                 "[delete] ?",
		`make tidy`:                     "[delete] ./build",
		`make -j 4 ship`:                "[delete git-push] ./*.o ./photos",
		`make check`:                    "[delete] ./web",
		`python3 test_shop.py`:          "[] ",
		`node build.js; npm run build`:  "[] ",
		`node api.js`:                   "[] ",
		`make; make test; make -n ship`: "[] ",
	} {
		r := program.Shell(command, env)
		if got := fmt.Sprint(r.Effects(), " ", targets(r, effect.Delete)); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}
