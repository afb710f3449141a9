package word

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAPieceKeepsItsOwnGapsAndDoubt(t *testing.T) {
	w := Concat(Of("--to="), Gap("user"), Of("@"), Of("a.test").Doubt())
	flag, value, _ := w.Cut("=")
	user, host, _ := value.Cut("@")
	if !flag.Is("--to") || user != Gap("user") || host.Known() || host.HasGap() || !host.Likely().Is("a.test") {
		t.Errorf("got %#v, %#v and %#v", flag, user, host)
	}
}

func TestTextThatLooksLikeAGapIsNone(t *testing.T) {
	for _, text := range []string{Gap("a").String(), Unknown().String(), "\ue000a\ue001", "\x1a0\x1a"} {
		if w := Of(text); !w.Known() || w == Gap("a") || w == Unknown() {
			t.Errorf("%q is not known", text)
		}
	}
}

func TestDoubtAboutNothingSpreadsToWhatItJoins(t *testing.T) {
	if w := Concat(Of("/tmp/"), Word{}.Doubt()); w.Known() || w.String() != "/tmp/" {
		t.Errorf("got %#v", w)
	}
}

func TestCuttingAndJoiningLosesNothing(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom(List{
		Of("a"), Of("/"), Of("é b"), Of("cd").Doubt(), Gap("x"), Unknown(), FileData(), Setup(),
	}))
	for seed := range 500 {
		w := Concat(pieces.Example(seed)...)
		cut := seed % (w.Len() + 1)
		unchanged := w.Map(func(s string) string { return s })
		if Concat(w.Slice(0, cut), w.From(cut)) != w || w.Split("/").Join("/") != w || unchanged != w {
			t.Fatalf("%#v, cut at %d", w, cut)
		}
	}
}
