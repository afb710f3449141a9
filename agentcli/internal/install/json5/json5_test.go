package json5

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

var samples = []string{
	"{}\n",
	`{"a":1}`,
	`{ a: 1, list: ['x'], }`,
	"{\n  \"a\": 1,\n  \"list\": [\n    \"x\"\n  ]\n}\n",
	"\uFEFF{\r\n\t\"a\": 1\r\n}\r\n",
	"// head\n{\n  a: 1, // about a\n  list: [\n    'x', /* why */\n  ],\n}\n",
	"{\r  \"a\": 1\r}",
	"{\n  a: 1 // about a\n}",
	"{\n  // nothing yet\n}",
}

func TestJSON5IsRead(t *testing.T) {
	v, err := Parse([]byte(`{ /* c */ a: 0x1F, 'b': 'it\'s "\x41\u00e9\ud83d\ude00\
 \q', $c: [+.5, -Infinity, null,], a: true, }`))
	if err != nil {
		t.Fatal(err)
	}
	if !v.Get("a").Is(true) || v.Get("b").Text != `it's "Aé😀 q` || len(v.Get("$c").Items) != 3 || v.Get("a", "b").Kind != Missing {
		t.Errorf("got %+v", v)
	}
}

func TestMistakesAreRefusedWithTheirLine(t *testing.T) {
	for _, text := range []string{"", "{", "{a}", "{a:}", "{a:1 b:2}", "{a:1,,}", "[,]", "{a:'x}", `{a:"\u12"}`, "{a:yes}", "{} x", "{/*}", `"\`, strings.Repeat("[", MaxDepth+2) + strings.Repeat("]", MaxDepth+2)} {
		if _, err := Parse([]byte("\n" + text)); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func TestAnEditIsUndoneToTheByte(t *testing.T) {
	for _, text := range samples {
		doc := Edit([]byte(text))
		doc.Set(true, "p", "q", "on")
		doc.Set("s", "p", "r")
		doc.Append("y", "list")
		edited, err := doc.Bytes()
		if err != nil || !doc.Get("p", "q", "on").Is(true) || !doc.Get("list").Has("y") {
			t.Fatalf("%q became %q: %v", text, edited, err)
		}
		if list := doc.Get("list").Items; len(list) > 1 {
			doc.Remove(list[1])
		} else {
			doc.Delete("list")
		}
		doc.Delete("p", "q", "on")
		doc.Delete("p", "r")
		if got, err := doc.Bytes(); string(got) != text {
			t.Errorf("%q became %q and then %q: %v", text, edited, got, err)
		}
	}
}

func TestAnEditFollowsTheUsersLayout(t *testing.T) {
	doc := Edit([]byte("{\n\ta: 1 // about a\n}"))
	doc.Set(1, "a")
	doc.Set(true, "b", "c")
	if got, _ := doc.Bytes(); string(got) != "{\n\ta: 1, // about a\n\t\"b\": {\n\t\t\"c\": true\n\t}\n}" {
		t.Errorf("got %s", got)
	}
}

func TestAValueOfAnotherTypeIsNotOverwritten(t *testing.T) {
	set, appended := Edit([]byte(`{a: []}`)), Edit([]byte(`{a: {}}`))
	set.Set(1, "a", "b", "c")
	appended.Append(1, "a")
	for _, doc := range []*Document{set, appended, Edit([]byte("[]"))} {
		if text, err := doc.Bytes(); err == nil {
			t.Errorf("no error for %s", text)
		}
	}
}

func FuzzEdit(f *testing.F) {
	for _, text := range samples {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		before, err := Parse(text)
		if err != nil || before.Kind != Object || before.Get("ours").Kind != Missing {
			return
		}
		doc := Edit(text)
		doc.Set(true, "ours", "on")
		if edited, err := doc.Bytes(); err != nil || !doc.Get("ours", "on").Is(true) || json.Valid(text) && !json.Valid(edited) {
			t.Fatalf("became %q: %v", edited, err)
		}
		doc.Delete("ours", "on")
		if undone, err := doc.Bytes(); err != nil || !reflect.DeepEqual(doc.Get().Plain(), before.Plain()) {
			t.Fatalf("became %q: %v", undone, err)
		}
	})
}
