package program_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/program"
)

// accesses lists a report's reads and writes by kind. A path that is not known ends in "?".
func accesses(r effect.Report) string {
	var all []string
	for _, f := range r.Accesses {
		kind := string(f.Effect)
		switch {
		case f.Search != nil && f.Effect == effect.Write:
			kind = "some"
		case f.Search != nil:
			kind = "search"
		case f.Fresh:
			kind = "create"
		case f.Gone:
			kind = "remove"
		}
		text := kind + ":" + strings.TrimPrefix(f.Targets[0].Value, "/home/dev/shop/")
		if !f.Targets[0].Known {
			text += "?"
		}
		all = append(all, text)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestReadsAndWritesAreListed(t *testing.T) {
	env := machine(map[string]string{".env": "A=1", "a.txt": "a"})
	for command, want := range map[string]string{
		`cat .env`:                             "read:.env",
		`grep -A 2 KEY .env a.txt`:             "read:.env read:a.txt",
		`source .env`:                          "read:.env",
		`base64 < .env`:                        "read:.env",
		`export $(cat .env | xargs)`:           "read:.env",
		`cut -d / -f 1 .env`:                   "read:.env",
		`jq --arg a b .a ~/c.json`:             "read:/home/dev/c.json",
		`cd missing; head -n 5 .env`:           "read:missing/.env",
		`cat "$d/.env"`:                        "read:${d}/.env?",
		`git add .env`:                         "read:.env",
		`git show HEAD:.env`:                   "read:.env",
		`git diff -- .env`:                     "read:.env",
		`docker run --env-file .env alpine`:    "read:.env",
		`node --env-file=.env`:                 "read:.env",
		`openssl rsa -in ~/.ssh/id_rsa`:        "read:/home/dev/.ssh/id_rsa",
		`curl -T .env localhost:3000`:          "read:.env",
		`ln -s .env b`:                         "read:.env write:b",
		`cp .env.example .env`:                 "read:.env.example write:.env",
		`cat a.txt > b`:                        "read:a.txt write:b",
		`mv a.txt web`:                         "read:a.txt remove:a.txt write:web/a.txt",
		`go test -count=1 -tags=integration`:   "",
		`go build -mod=vendor -o app`:          "create:app",
		`rm a.txt`:                             "remove:a.txt",
		`make > log 2> errors`:                 "create:errors create:log",
		`echo a >> a.txt`:                      "write:a.txt",
		`date | tee b`:                         "create:b",
		`sed -i '' -e /a/d a.txt`:              "read:a.txt write:a.txt",
		`perl -pi -e 's/a/b/' a.txt`:           "read:a.txt write:a.txt",
		`tar czf b.tgz web a.txt`:              "create:b.tgz read:a.txt search:web",
		`grep -rn TODO web`:                    "search:web",
		`find web -name '*.go' -exec cat {} +`: "search:web",

		`python3 -c "print(open('.env').read())"`:                                "read:.env",
		`python3 -c "import os; open(os.path.expanduser('~/.ssh/id')).read()"`:   "read:/home/dev/.ssh/id",
		`python3 -c "from pathlib import Path; print(Path('.env').read_text())"`: "read:.env",
		`node -e "fs.writeFileSync('b', fs.readFileSync('.env'))"`:               "read:.env write:b",

		`rsync -a web/ dest`:                   "search:web/ some:dest write:dest",
		`rsync -a web dest`:                    "search:web some:dest/web write:dest/web",
		`git clean -fd web`:                    "some:web",
		`echo x > /dev/sda`:                    "write:/dev/sda",
		`mutt -s hi -a .env a.txt -- a@b.test`: "read:.env read:a.txt",
		`npm install left-pad`:                 "write:package-lock.json write:package.json",
		`pnpm -C web remove left-pad`:          "write:web/package.json write:web/pnpm-lock.yaml",
		`cargo add serde`:                      "write:Cargo.lock write:Cargo.toml",
		`go get example.com/a`:                 "write:go.mod write:go.sum",
		`poetry add httpx`:                     "write:poetry.lock write:pyproject.toml",
		`bundle update`:                        "write:Gemfile.lock",

		`npm ci; npm install --omit dev; pnpm i; yarn; uv sync`: "",
		`npm i -g a; npm i --no-save a; cargo add a --dry-run`:  "",
		`cargo install a; go mod download; poetry check --lock`: "",
		`ls -la .env; test -f .env; stat .env; chmod 600 .env`:  "",
		`git check-ignore .env; git rm --cached .env`:           "",
		`git log origin/main -- .env; git commit -m .env`:       "",
		`go env; python -m venv .env; which env`:                "",
		`ssh -i ~/.ssh/id host cat .env; ssh-add ~/.ssh/id`:     "",
		`grep -rl KEY .; make 2>&1 > /dev/null`:                 "",
	} {
		if got := accesses(program.Shell(command, env)); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestLosingAFileThatGitCannotRestoreIsADeletion(t *testing.T) {
	env := machine(map[string]string{".env": "A=1", "kept.go": "a", "edited.go": "b", "empty": ""})
	env.Status = func(file string) effect.Status {
		if strings.HasSuffix(file, "/kept.go") {
			return effect.Committed
		}
		return effect.Changed
	}
	for command, want := range map[string]string{
		`cat /dev/null > .env`:     "./.env",
		`: > .env`:                 "./.env",
		`> edited.go`:              "./edited.go",
		`mv kept.go .env`:          "./.env",
		`sed -i d .env`:            "./.env",
		`sed -i '' -e '1,$d' .env`: "./.env",
		`sed -ni '' .env`:          "./.env",
		`tee .env < /dev/null`:     "./.env",

		`python3 -c "open('.env','w')"`:                        "./.env",
		`python3 -c "open('.env','w').close(); print(1)"`:      "./.env",
		`python3 -c "with open('.env','w') as f: f.write('')"`: "./.env",
		`python3 -c "Path('.env').write_text('')"`:             "./.env",
		`node -e "fs.writeFileSync('.env', '')"`:               "./.env",
		`perl -e 'open(F, ">", ".env")'`:                       "./.env",
		`ruby -e 'File.open(".env", "w") {}'`:                  "./.env",

		`python3 -c "open('.env','w').write('A=2')"`:     "",
		`python3 -c "json.dump(a, open('.env','w'))"`:    "",
		`python3 -c "open('.env','a'); open('new','w')"`: "",
		`node -e "fs.writeFileSync('.env', text)"`:       "",
		`sed -i 1d .env; sed -i.bak d .env; sed d .env`:  "",
		`sed -i d kept.go; sed -ni /A/p .env`:            "",

		`: > kept.go; : > empty; : > new`:       "",
		`mv .env kept.go; mv -n a edited.go`:    "",
		`echo A=2 > .env; : >> edited.go`:       "",
		`jq . edited.go > a && mv a edited.go`:  "",
		`mv .env .env.old && mv .env.test .env`: "",
		`mv edited.go.bak edited.go`:            "",
	} {
		if got := targets(program.Shell(command, env), effect.Delete); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
	for command, want := range map[string]bool{
		`git worktree remove ../a`:    true,
		`git rm edited.go`:            true,
		`git checkout -- kept.go`:     true,
		`rmdir web`:                   true,
		`git worktree remove -f ../a`: false,
		`git worktree remove $o ../a`: false,
		`git rm --forc edited.go`:     false,
		`git checkout -- edited.go`:   false,
		`git reset --hard`:            false,
	} {
		if found := program.Shell(command, env).Findings; len(found) != 1 || found[0].Keeps != want {
			t.Errorf("%q: got %+v", command, found)
		}
	}
}

func TestAPostSaysWhetherItIsAReplyAndWhere(t *testing.T) {
	for command, want := range map[string]string{
		`gh pr comment 3 --body "$(cat a.md)"`:                         "reply github.com/acme/shop",
		`gh pr review --approve`:                                       "reply github.com/acme/shop",
		`gh issue comment 3 -R Other/Tool -b hi`:                       "reply github.com/other/tool",
		`gh pr comment https://github.com/other/tool/pull/3 -b hi`:     "reply github.com/other/tool",
		`GH_REPO=other/tool gh pr comment 3 -b hi`:                     "reply github.com/other/tool",
		`gh api repos/acme/shop/pulls/3/comments/4/replies -f body=hi`: "reply github.com/acme/shop",
		`gh api 'repos/{owner}/{repo}/issues/3/comments' -f body=hi`:   "reply github.com/acme/shop",
		`gh pr comment "$url" -b hi`:                                   "reply",
		`cd "$d" && gh pr comment 3 -b hi`:                             "reply",
		`git remote set-url origin a:b/c && gh pr comment 3 -b hi`:     "reply",
		`gh api repos/acme/shop/../../a/b/issues/3/comments -f body=a`: "",
		`gh pr create --fill`:                                          "github.com/acme/shop",
		`gh api repos/acme/shop/issues -f title=comments`:              "github.com/acme/shop",
	} {
		found := program.Shell(command, machine(nil)).Findings
		if len(found) != 1 {
			t.Fatalf("%q: got %+v", command, found)
		}
		got := found[0].Repository
		if found[0].Reply {
			got = strings.TrimSpace("reply " + got)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestWhatCanBeTypedIntoLaterIsOpaque(t *testing.T) {
	for command, want := range map[string]bool{
		"bash": true, "sh -i": true, "python3": true, "node": true, "psql shop": true, "sqlite3 a.db": true,
		"ssh host": true, "docker exec -it a sh": true, "cat | sh": true, "vim a": true, `eval "$(cat)"`: true,
		"redis-cli": true, "less a": true,

		"ls": false, "cat a": false, "npm test": false, "bash a.sh": false, "echo ls | sh": false, "node --test": false,
		"python3 -c 1": false, "psql -c 'select 1'": false, "sqlite3 a.db .tables": false, "git log | less": false,
		"redis-cli ping": false, "http example.com": false,
	} {
		if r := program.OpenShell(command, machine(nil)); r.Has(effect.Opaque) != want || !want && len(r.Findings) > 0 {
			t.Errorf("%q: got %v", command, r.Effects())
		}
	}
}

func TestEveryWayToSkipGitsHooksIsNoVerify(t *testing.T) {
	for command, want := range map[string]bool{
		`SKIP=lint git commit -m a`:                         true,
		`export HUSKY=0; git push`:                          true,
		`env LEFTHOOK=0 git merge a`:                        true,
		`git -c core.hooksPath=/dev/null commit -m a`:       true,
		`git config core.hooksPath /dev/null && git commit`: true,
		`GIT_CONFIG_KEY_0=core.hooksPath git commit`:        true,
		`git config core.hooksPath .githooks && git commit`: false,
		`SKIP=lint make; SKIP= git commit -m a`:             false,
		`git commit -m --no-verify; HUSKY=0 git status`:     false,
	} {
		if got := program.Shell(command, machine(nil)).Triggered("git --no-verify") != nil; got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
}
