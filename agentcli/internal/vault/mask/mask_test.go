package mask

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
)

func testSet() *Set {
	return New(map[string]string{
		"card": "4242424242424242", "cvv": "814", "expiry": "08/31", "phone": "+1 (555) 010-0199",
		"address": "12 Elm Street\nSpringfield", "password": `-p.a"s<é>`,
	}, func(name string) string { return "[" + name + "]" })
}

// stream writes text in pieces of one size.
func stream(s *Set, text string, size int) string {
	var out strings.Builder
	w := s.Writer(&out)
	for piece := range slices.Chunk([]byte(text), size) {
		_, _ = w.Write(piece)
	}
	_ = w.Close()
	return out.String()
}

func TestValuesAreHiddenHoweverTheyAreWrittenOrCut(t *testing.T) {
	wide := "4242" + strings.Repeat(" ", maxGap+1) + "424242424242"
	for text, want := range map[string]string{
		"pay 4242424242424242 now":                      "pay [card] now",
		"4242 4242  4242-4242\n":                        "[card]\n",
		"4242\u00a04242\u20134242\t4242":                "[card]",
		"n=4242+4242%204242+4242&c=814":                 "n=[card]&c=[cvv]",
		"x814x 4242424242424242814":                     "x814x [card][cvv]",
		"4242.4242.4242.4242.814 4,242,424,242,424,242": "[card].[cvv] [card]",
		"\x1b[01;31m\x1b[K4242\x1b[m\x1b[K424242424242": "\x1b[01;31m\x1b[K[card]",
		"814242424242424242":                            "[cvv][card]",
		"08/31 08 / 31 0831 08%2F31":                    "[expiry] [expiry] [expiry] [expiry]",
		"+1 (555) 010-0199, 1.555.010.0199":             "[phone], [phone]",
		"12 ELM STREET, Springfield":                    "[address]",
		"12 Elm Street\r\nSpringfield":                  "[address]",
		`"12 Elm Street\nSpringfield"`:                  `"[address]"`,
		"to 12 Elm Street.":                             "to [address].",
		`-p.a"s<é> -p.a\"s<\u00e9>`:                     "[password] [password]",
		"-p.a&#34;s&lt;é&gt; -p.a%22s%3C%C3%A9%3E":      "[password] [password]",
		"4242 is not enough, nor 81\n4 \xff\x00":        "4242 is not enough, nor 81\n4 \xff\x00",
		"ends in 424":                                   "ends in 424",
		wide:                                            wide,
		strings.Replace(wide, " ", "", 1):               "[card]",
	} {
		for size := 1; size <= len(text); size++ {
			if got := stream(testSet(), text, size); got != want {
				t.Errorf("%q in writes of %d gave %q, want %q", text, size, got, want)
				break
			}
		}
	}
}

func TestOnlyWhatMayBeginAValueIsHeldBack(t *testing.T) {
	for text, want := range map[string]string{
		"Continue? ": "Continue? ", "step 4\n": "step 4\n", "total 4242 ": "total ", "4243": "4243",
		"code 08/31;": "code [expiry];", "No. 4242424242424242": "No. [card]",
	} {
		var out strings.Builder
		if _, _ = testSet().Writer(&out).Write([]byte(text)); out.String() != want {
			t.Errorf("after %q the reader has %q, want %q", text, out.String(), want)
		}
	}
}

func TestInAPageAShortValueIsAWholeWord(t *testing.T) {
	for text, want := range map[string]string{
		"[ref=e814] 28145 cvv: 814.":      "[ref=e814] 28145 cvv: [cvv].",
		`CVV\n814`:                        `CVV\n[cvv]`,
		"No4242424242424242814 81408/31.": "No[card][cvv] [cvv][expiry].",
	} {
		if got := testSet().Page(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func FuzzWriter(f *testing.F) {
	f.Add("4242 4242", "x42", "42\u00a0", uint8(1))
	f.Add(`{"a":[1,"it's long"]}`, "\x1b[1m", "", uint8(0))
	f.Add("- -", "-", " ", uint8(2))
	f.Add("a\nb%20+", "A", "%2", uint8(0))
	f.Fuzz(func(t *testing.T, value, before, after string, size uint8) {
		text := before + value + after
		if value == "" || len(text) > 300 || strings.Contains(text, "\x00") {
			return
		}
		s := New(map[string]string{"": value}, func(string) string { return "\x00" })
		whole := stream(s, text, len(text))
		shown := !(compiler{}).join(value).short && strings.Contains(whole, value)
		if cut := stream(s, text, int(size)+1); cut != whole || shown {
			t.Errorf("%q in %q gave %q whole, and %q in pieces", value, text, whole, cut)
		}
	})
}

func BenchmarkWriter(b *testing.B) {
	chunk := bytes.Repeat([]byte("2026-04-08 12:41:08 GET /orders/48213 200 in 14 ms - Spring sale\n"), 500)
	w := testSet().Writer(io.Discard)
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		_, _ = w.Write(chunk)
	}
}

func TestAValueIsHiddenAsOtherLanguagesEscapeIt(t *testing.T) {
	s := New(map[string]string{"key": `p@s/s!"w'<é`, "expiry": "08/31", "name": "José 🙂"}, func(string) string { return "*" })
	for writer, text := range map[string]string{
		"JavaScript's encodeURIComponent": `p%40s%2Fs!%22w'%3C%C3%A9`,
		"Python's quote":                  `p%40s/s%21%22w%27%3C%C3%A9`,
		"Python's html.escape":            `p@s/s!&quot;w&#x27;&lt;é`,
		"PHP's htmlspecialchars":          `p@s/s!&quot;w&#039;&lt;é`,
		"PHP's json_encode":               `p@s\/s!\"w'<\u00e9`,
		"PHP's json_encode, of a date":    `08\/31`,
		"Python's json.dumps":             `Jos\u00e9 \ud83d\ude42`,
		"a form in capitals":              `JOSÉ 🙂`,
	} {
		if got := stream(s, text, 1); got != "*" {
			t.Errorf("%s gave %q", writer, got)
		}
	}
}
