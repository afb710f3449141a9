package rule_test

import (
	"testing"

	. "github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
)

func TestBracketsInANameAreNoCauseToAsk(t *testing.T) {
	g := scratch(t)
	g.write(t, "app/[id]/page.tsx", "app/[a]/[b]/(auth)/[c]/[[...slug]]/page.tsx", "app/[id]/[k].pem", "src/a.go")
	keys := never(about("read", where{Paths: []string{"*.pem"}}, where{}))
	g.want(t, keys, Allow, "cat 'app/[id]/page.tsx'", "cat 'app/[a]/[b]/(auth)/[c]/[[...slug]]/page.tsx'",
		"cd 'app/[id]' && cat page.tsx *.tsx", "cat 'app/[new]/page.tsx'", "cat src/[!b]*.go", "cat 'a [b] (1).txt'")
	g.want(t, keys, Deny, "cat 'app/[id]/[k].pem'", "cd 'app/[id]' && cat *", "cat app/*/[!p]*")
	g.want(t, keys, Ask, "cat .*/a", "cat [.]./a", "cat */../a", "cat a.pe[m](.)")
}

func TestAFolderWithBracketsIsLookedInto(t *testing.T) {
	g := scratch(t)
	g.write(t, "app/[id]/a.pem", "app/[slug]/page.tsx")
	kept := never(about("delete", where{Paths: []string{"*.pem"}}, where{}))
	g.want(t, kept, Deny, "rm -r 'app/[id]'", "rm -r app/*", "find 'app/[id]' -name 'a*' -delete")
	g.want(t, kept, Allow, "rm -r 'app/[slug]'")
}

func TestAFileIsChangedThroughItsFolder(t *testing.T) {
	g := scratch(t)
	g.write(t, "db/migrations/1.sql", "api/.env", "src/a.go", "node_modules/a/.env", "../../../tmp/job/.env")
	fixed := never(about("write", where{Paths: []string{"~/photos/2020", "db/migrations", ".env"}}, where{}))
	g.want(t, fixed, Deny, "rm -r ~/photos", "mv ~/photos ~/pictures", "rm -r ~/p*")
	g.want(t, fixed, Ask, "rm -r db", "mv api server", "cp -r TMP/photos ~", "rsync -a --delete TMP/job/ ~/photos")
	g.want(t, fixed, Allow, "rm -r src", "mv src lib", "rm -rf node_modules TMP/job", "mkdir -p api", "cp a ~/photos/")

	private := never(about("read", where{Paths: []string{"~/photos/2020", ".env"}}, where{}))
	g.want(t, private, Ask, "mv ~/photos ~/pictures")
	g.want(t, private, Allow, "mv api server", "ls ~/photos", "rm -r ~/photos")
}

func TestACleanAndACopyChangeOnlyTheFilesThatTheyTake(t *testing.T) {
	g := scratch(t)
	g.write(t, "api/.env", "src/a.go", "web/a.js")
	fixed := never(about("write", where{Paths: []string{".env"}}, where{}))
	g.want(t, fixed, Ask, "git clean -fdx", "git clean -f api", "rsync -a api/ web", "cp -r api/. web")
	g.want(t, fixed, Allow, "git clean -fd src", "git clean -fd -e .env", "git clean -n", "rsync -a src/ api",
		"rsync -a --exclude .env api/ web")
}
