package effect

import (
	"strings"
	"testing"
)

func TestAListGivesOneRecipientForEachPerson(t *testing.T) {
	for list, want := range map[string]string{
		`"Lee, Ann" <ann@a.test>; bo@b.test`: "ann@a.test|bo@b.test",
		`a@a.test b@b.test`:                  "a@a.test|b@b.test",
		`"a@a.test" <b@b.test>`:              "b@b.test",
		`"Ann <a@a.test>, b@b.test`:          "a@a.test|b@b.test",
		`#general, +1 555 0100,`:             "#general|+1 555 0100",
	} {
		if got := strings.Join(Recipients(list), "|"); got != want {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}

func TestEveryFormOfARemoteNamesOneRepository(t *testing.T) {
	for url, want := range map[string]string{
		"git@github.com:Acme/Shop.git":            "github.com/acme/shop",
		"https://me:pw@GitHub.com/acme/shop/":     "github.com/acme/shop",
		"ssh://git@git.test:2222/acme/a/shop.git": "git.test/acme/a/shop",
		"../shop":               "",
		"file:///srv/acme/shop": "",
	} {
		if got := Repository(url); got != want {
			t.Errorf("%q: got %q, want %q", url, got, want)
		}
	}
}
