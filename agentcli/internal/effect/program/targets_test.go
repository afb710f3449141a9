package program_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/program"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// machine is a project on a side branch, with the given files.
func machine(files map[string]string) effect.Env {
	env := pairedEnv()
	env.Vars = map[string]string{"TMPDIR": "/var/t/"}
	env.ReadFile = func(name string) ([]byte, error) {
		if text, ok := files[strings.TrimPrefix(path.Clean(name), env.Dir+"/")]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	env.Exists = func(name string) bool {
		_, err := env.ReadFile(name)
		return err == nil && !strings.HasSuffix(name, "/.") || word.Among(path.Clean(name), "/home/dev /home/dev/shop/web /home/dev/shop/scripts")
	}
	env.Git = func(dir string) effect.Repo {
		switch dir {
		case "/srv/trunk":
			return effect.Repo{Branch: "trunk", Heads: []string{"trunk"}}
		case "/srv/tracking":
			return effect.Repo{Branch: "fix", PushesTo: map[string]string{"fix": "main"}}
		case "/srv/custom":
			return effect.Repo{Branch: "fix", Custom: true}
		}
		return effect.Repo{
			Root: env.Dir, Remotes: []string{"github.com/acme/shop"}, Branch: "fix",
			Aliases: map[string]string{"ship": "push origin main", "nuke": "!rm -rf ."},
			IsTag:   func(name string) bool { return name == "stable" },
		}
	}
	return env
}

// targets lists an effect's targets. One that is not known is just "?".
func targets(r effect.Report, e effect.Effect) string {
	var all []string
	for _, f := range r.Findings {
		for _, t := range f.Targets {
			value := strings.Replace(t.Value, "/home/dev/shop/", "./", 1)
			if !t.Known {
				value = "?"
			}
			if f.Effect == e && !slices.Contains(all, value) {
				all = append(all, value)
			}
		}
	}
	return strings.Join(all, " ")
}

func TestEverydayDeletionsHaveKnownTargets(t *testing.T) {
	for command, want := range map[string]string{
		`rm -rf dist/ "a b" ~/x`:                                             "./dist/ ./a b /home/dev/x",
		`rm /tmp/../etc/x`:                                                   "/tmp/../etc/x",
		`rm -rf {dist,build}/*.js`:                                           "./dist/*.js ./build/*.js",
		`cd /tmp/x && rm -rf y`:                                              "/tmp/x/y",
		`cd web; rm -rf dist`:                                                "./web/dist",
		`cd web && cd .. && rm -rf dist`:                                     "./dist",
		"cd /tmp/x || exit 1\nrm y":                                          "/tmp/x/y",
		"set -e\ncd /tmp/x\nrm y":                                            "/tmp/x/y",
		`mkdir -p /tmp/x; cd /tmp/x; rm y`:                                   "/tmp/x/y",
		`(cd web && make); rm -rf dist`:                                      "./dist",
		`pushd web; popd; rm -rf dist`:                                       "./dist",
		`d=$(mktemp -d); make; rm -rf "$d"`:                                  "/var/t/tmp.XXXXXXXXXX",
		`d=$(mktemp -d) && cd "$d" && make; rm -rf "${d:?}"`:                 "/var/t/tmp.XXXXXXXXXX",
		`f=$(mktemp /tmp/a.XXX); trap 'rm -f "$f"' EXIT; make`:               "/tmp/a.XXX",
		`rm "$TMPDIR/a" /tmp/b.$$`:                                           "/var/t//a /tmp/b.XXXXXXXXXX",
		`find . -name __pycache__ -exec rm -r {} +`:                          "./**/__pycache__",
		`find web \( -name '*.pyc' -o -name '*.pyo' \) -type f -delete`:      "./web/**/*.pyc ./web/**/*.pyo",
		`find . -name node_modules -prune -o -name '*.o' -delete`:            "./**/*.o",
		`find . -name '*.o' -o -delete`:                                      "./**",
		`find . ! -name '*.o' -delete`:                                       "./**",
		`for d in dist build; do rm -rf $d; done`:                            "./dist ./build",
		`for f in /tmp/*.log; do rm "$f"; done`:                              "/tmp/*.log",
		`clean() { local d=$1; rm -rf "$d"; }; clean dist`:                   "./dist",
		`d=src; f() { local d=/tmp/x; }; f; rm -rf $d`:                       "./src",
		`d=src; (d=/tmp/x); d=/tmp/y true; rm -rf $d`:                        "./src",
		`d="/tmp/a src"; rm -rf $d`:                                          "/tmp/a ./src",
		`IFS=:; d=/tmp/a:src; rm -rf $d`:                                     "/tmp/a ./src",
		`export d=/tmp/x; sh -c 'rm -rf "$d" "$1"' _ dist`:                   "/tmp/x ./dist",
		`a=(/tmp/x ~/Documents); rm -rf $a`:                                  "/tmp/x /home/dev/Documents",
		`d=/tmp/a/b; rm -rf $d:h:h "$d:t"`:                                   "/tmp ./b",
		`B=/tmp/a; trap 'rm -rf "$B"' EXIT; B=$HOME; exit 0`:                 "/tmp/a /home/dev",
		"sh -c 'rm \x1a0\x1a \ue000a\ue001'":                                 "./\x1a0\x1a ./\ue000a\ue001",
		`env -C /tmp rm x`:                                                   "/tmp/x",
		`python3 -c "import shutil; shutil.rmtree('dist', ignore_errors=1)"`: "./dist",
	} {
		if got := targets(program.Shell(command, machine(nil)), effect.Delete); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestATargetThatCouldBeSomethingElseIsNotKnown(t *testing.T) {
	for _, command := range []string{
		`rm -rf /tmp/$x`,
		`sh -c "rm -rf /tmp/$x"`,
		`a=(/tmp/x src); rm -rf $a[2]`,
		`pwsh -c "ri /tmp/a"`,
		`rm -rf /tmp/$(cat name)`,
		`rm -rf "${d:-/tmp/x}"`,
		`cd /tmp/missing; rm -rf *`,
		`cd /tmp/missing && make; rm -rf *`,
		`cd /tmp/missing || rm -rf a; rm -rf *`,
		`set -e; cd /tmp/missing && make; rm -rf *`,
		`cd "$x" && rm -rf dist`,
		`test a && cd /tmp; rm -rf x`,
		`echo | cd /tmp; rm -rf x`,
		`test a && d=/tmp/x; rm -rf $d/*`,
		`d=/tmp/x; if test a; then d=src; fi; rm -rf $d`,
		`d=/tmp/x; case $a in b) d=src;; esac; rm -rf $d`,
		`d=/tmp/x; while test a; do rm -rf $d; d=src; done`,
		`f() { d=src; test a && return; d=/tmp/x; }; f; rm -rf $d`,
		`d=/tmp/x; read d; rm -rf $d`,
		`d=/tmp/x; source $y/env; rm -rf $d`,
		`d=/tmp/x; sh -c 'rm -rf $d/*'`,
		`export d=/tmp/x; sudo sh -c 'rm -rf $d/*'`,
		`rm -rf $(cd /tmp/missing && pwd)/*`,
		`rm -rf $(mktemp -d -p /tmp/missing)/*`,
		`echo /tmp/x | xargs rm`,
		`find /tmp/x | while read f; do rm "$f"; done`,
		`find -L /tmp/x -delete`,
		`find /tmp/x -follow -delete`,
		`find /tmp/x -exec rm -rf {}/.. \;`,
		`ln -s ~ /tmp/x && rm -rf /tmp/x/photos`,
		`ln -s ~ /tmp/x && rm -rf /tmp/*/photos`,
		`mv photos /tmp/x/ && rm -rf /tmp/x`,
		`ssh host rm -rf /tmp/x`,
		`docker exec c rm -rf /tmp/x`,
		`rsync -a --delete a host:/tmp/x`,
		`echo 'rm -rf dist' | at noon; tmux new 'rm -rf dist'`,
		`python3 -c "import os; os.remove('/tmp/' + name)"`,
		`python3 -c "import os; os.remove(f'/tmp/{name}')"`,
		`python3 -c "import os; os.chdir('..'); os.rmdir('dist')"`,
	} {
		if got := targets(program.Shell(command, machine(nil)), effect.Delete); !strings.Contains(got, "?") {
			t.Errorf("%q: got %q, want an unknown target", command, got)
		}
	}
	if got := targets(program.Shell("rm dist", effect.Env{}), effect.Delete); got != "?" {
		t.Errorf("with no directory: got %q", got)
	}
}

func TestPushesSayWhereAndHow(t *testing.T) {
	for command, want := range map[string]string{
		`git push`:                       "fix plain",
		`git push -u origin HEAD`:        "fix plain",
		`git push origin a b:c`:          "a c plain",
		`git push origin HEAD:main`:      "main plain main",
		`git push origin a:heads/master`: "master plain main",
		`git ship`:                       "main plain main",
		`git -C /srv/trunk push`:         "trunk plain main",
		`cd /srv/tracking && git push`:   "main plain main",

		`git push origin "$(git rev-parse --abbrev-ref HEAD)"`: "fix plain",
		`git checkout -b new && git commit -m a && git push`:   "new plain",
		`git checkout main && git merge fix && git push`:       "main plain main",
		`git checkout new; git push`:                           "? plain",
		`(git checkout main); git push`:                        "? plain",
		`git switch main | tail -1 && git push`:                "? plain",
		`gh pr checkout 3 && git push`:                         "? plain",
		`cd "$x" && git push`:                                  "? plain",
		`git push origin $b`:                                   "? plain",
		`ssh host git push`:                                    "? plain",

		`git -C /srv/custom push`:                      "fix",
		`git -c push.default=matching push`:            "fix",
		`git config push.default matching && git push`: "fix",
		`git push -uf origin fix`:                      "fix",
		`git push --force-w origin fix`:                "fix",
		`git push origin +fix`:                         "fix",
		`git push origin :fix`:                         "fix",
		`git push $flags origin fix`:                   "origin fix",
		`git push --follow-tags`:                       "fix",
		`git push origin stable`:                       "stable",
		`git push origin v1.2`:                         "v1.2",
		`git tag new && git push origin new`:           "new",
		`git push --all`:                               "main",
	} {
		r := program.Shell(command, machine(nil))
		got := targets(r, effect.GitPush)
		i := slices.IndexFunc(r.Findings, func(f effect.Finding) bool { return f.Effect == effect.GitPush })
		if i >= 0 && r.Findings[i].Plain {
			got += " plain"
		}
		if i >= 0 && r.Findings[i].Main {
			got += " main"
		}
		if got = strings.TrimSpace(got); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestRecipientsAndHostsAreTargets(t *testing.T) {
	for _, c := range []struct {
		command string
		effect  effect.Effect
		want    string
	}{
		{`mail -s hi -c b@x.test -b c@x.test a@x.test`, effect.Email, "a@x.test b@x.test c@x.test"},
		{`mail -s hi -a 'Bcc: c@x.test' a@x.test`, effect.Email, "a@x.test ?"},
		{"sendmail -t <<E\nTo: a@x.test\nBcc: b@x.test\n\nhi\nE", effect.Email, "a@x.test b@x.test"},
		{`make | sendmail -t a@x.test`, effect.Email, "a@x.test ?"},
		{`mail -s hi 'Ann <a@x.test>, b@x.test'`, effect.Email, "a@x.test b@x.test"},
		{`git push origin +a:main :old`, effect.ForcePush, "main old"},
		{`ssh me@web1.test id`, effect.Remote, "web1.test"},
		{`psql postgres://me:pw@db.test:5432/a -c 'update a set b=1'`, effect.Database, "db.test"},
		{`PGHOST=db.test psql -c 'update a set b=1'`, effect.Database, "db.test"},
		{`psql -h "$H" -c 'update a set b=1'`, effect.Database, "?"},
		{`docker push images.test/a:1`, effect.Deploy, "images.test/a:1 images.test"},
		{`gh issue create -t a`, effect.Post, "github.com"},
		{`stripe charges create`, effect.Purchase, "stripe.com"},
		{`scp a.txt me@files.test:in/`, effect.Upload, "./a.txt files.test"},
		{`curl -F f=@a.txt https://me:pw@api.test:8443/up`, effect.Upload, "./a.txt api.test"},
		{`curl -T a.txt --connect-to ::other.test: https://api.test`, effect.Upload, "./a.txt ?"},
	} {
		if got := targets(program.Shell(c.command, machine(nil)), c.effect); got != c.want {
			t.Errorf("%q: got %q, want %q", c.command, got, c.want)
		}
	}
}

func TestFindingsSayWhatHappensAndWhere(t *testing.T) {
	for command, want := range map[string]effect.Finding{
		`cd web && rm -r photos/ "$x"`:        {Summary: "deletes photos/ ${x}", Dir: "/home/dev/shop/web"},
		`git -C /srv/a push origin main`:      {Summary: "pushes main to origin", Dir: "/srv/a"},
		`docker exec web1 rm a`:               {Summary: "deletes a on web1"},
		`curl -X DELETE https://u:pw@h/a?k=s`: {Summary: "deletes h/a", Dir: "/home/dev/shop"},
		`curl h -d n=4242424242424242`:        {Summary: "sends a card number ending in 4242", Dir: "/home/dev/shop"},
	} {
		if got := program.Shell(command, machine(nil)).Findings; len(got) != 1 || got[0].Summary != want.Summary || got[0].Dir != want.Dir {
			t.Errorf("%q: got %+v, want %+v", command, got, want)
		}
	}
}

func TestTriggerWordsMatchWhatRunsAndNotData(t *testing.T) {
	for _, c := range []struct {
		command, phrase string
		want            bool
	}{
		{`sudo /usr/bin/Terraform plan`, "terraform", true},
		{`git -C api push origin`, "git push", true},
		{`ssh host 'systemctl restart nginx'`, "Restart nginx", true},
		{`sqlite3 production.db 'UPDATE users SET a=1'`, "production", true},
		{`psql -c 'UPDATE users SET a=1'`, "update users", true},
		{`psql -c "SELECT 'update users'"`, "update users", false},
		{`git commit -m terraform`, "terraform", false},
		{`git commit -am "Stop terraform"`, "terraform", false},
		{`sudo grep -r terraform .`, "terraform", false},
		{`find . | xargs grep terraform`, "terraform", false},
		{`bash -c 'echo terraform'`, "terraform", false},
		{"cat > a <<E\nterraform\nE", "terraform", false},
		{`git status; make push`, "git push", false},
		{`cat linkedin-posts.md`, "linkedin", false},
		{`git add docs/linkedin && pandoc linkedin.md`, "linkedin", false},
		{`curl https://www.linkedin.com/a.html`, "linkedin", true},
		{`cat .env`, "cat .env", true},
		{`git commit -m a --no-verify`, "git commit --no-verify", true},
		{`git commit -anm a`, "git commit --no-verify", true},
		{`HUSKY=0 git commit -m a`, "git commit --no-verify", true},
		{`HUSKY=1 git commit -m a`, "git commit --no-verify", false},
		{`git commit -m -n`, "git commit -n", false},
		{`git commit n no verify`, "git commit -n", false},
		{`git commit -m 'Use --no-verify'`, "git commit --no-verify", false},
		{`git -c core.hooksPath=/dev/null commit`, "git -c core.hooksPath", true},
		{`git -C a config core.hooksPath`, "git -c core.hooksPath", false},
		{`git push origin +a`, "git push --force", true},
		{`rm -f -r a`, "rm -rf", true},
		{`rm -f a`, "rm -rf", false},
		{`firmware`, "rm", false},
		{`ls`, " ", false},
	} {
		if got := program.Shell(c.command, effect.Env{}).Triggered(c.phrase) != nil; got != c.want {
			t.Errorf("%q triggers %q: got %v", c.command, c.phrase, got)
		}
	}
}
