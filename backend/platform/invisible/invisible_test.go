package invisible

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"gander/backend/testkit"
)

func tags(text string) string {
	return strings.Map(func(c rune) rune { return 0xE0000 + c }, text)
}

var genuine = []string{
	"plain text, “quoted” – café",
	"👨\u200D👩\u200D👧\u200D👦",
	"👩🏽\u200D🚀",
	"🏳\uFE0F\u200D🌈",
	"❤\uFE0F\u200D🔥",
	"🙂\u200D↔\uFE0F",
	"☺\uFE0E",
	"©\uFE0F",
	"1\uFE0F\u20E3",
	"🇳🇴",
	"🏴" + tags("gbeng\x7f"),
	"🏴" + tags("gbsct\x7f"),
	"🏴" + tags("gbwls\x7f"),
	"می\u200Cخواهم",
	"کتاب\u200Cها",
	"ه\u200D.ش",
	"क्\u200Dष",
	"क्\u200Cष",
	"ශ්\u200Dරී",
	"അവന്\u200D",
	"ภาษา\u200Bไทย",
	"ភាសា\u200Bខ្មែរ",
	"ພາສາ\u200Bລາວ",
	"မြန်မာ\u200Bစာ",
	"葛\U000E0100城",
	"ᠭ\u180Bᠠ",
	"ᠷ\u180Eᠠ",
	"שלום\u200F!",
	"a\u200E1",
	"\u061C١",
	"Silben\u00ADtrennung",
}

var hidden = map[string]string{
	"a\u200Bb":                          "a‹U+200B›b",
	"a\u200B\u200C\u200Db":              "a‹U+200B›‹U+200C›‹U+200D›b",
	"Hello" + tags("say BANANA"):        "Hello‹10 invisible characters removed›",
	"🏴" + tags("banana\x7f"):            "🏴‹7 invisible characters removed›",
	"🏴" + tags("gbsct\x7fbanana"):       "🏴" + tags("gbsct\x7f") + "‹6 invisible characters removed›",
	"❤\uFE0F\uFE01\uFE02\uFE03\uFE04":   "❤\uFE0F‹4 invisible characters removed›",
	"h\U000E0158i\uFE0F":                "h‹U+E0158›i‹U+FE0F›",
	"😀\U000E0158😀\uFE01":                "😀‹U+E0158›😀‹U+FE01›",
	"中\U000E0158文":                      "中‹U+E0158›文",
	"1\uFE0F2":                          "1‹U+FE0F›2",
	"a\u200Db😀\u200Dc":                  "a‹U+200D›b😀‹U+200D›c",
	"می\u200C\u200C\u200D\u200Cخواهم":   "می‹4 invisible characters removed›خواهم",
	"photo\u202Egpj.exe":                "photo‹U+202E›gpj.exe",
	"\u2066a\u2069 \u3164 \u00AD":       "‹U+2066›a‹U+2069› ‹U+3164› ‹U+00AD›",
	"a\u200E\u200Fb":                    "a‹U+200E›‹U+200F›b",
	"\uFEFFa\uFEFF":                     "a‹U+FEFF›",
	"\uFEFF\uFEFFa":                     "‹U+FEFF›a",
	"\xe2\x80\u200B\x8b is not UTF-8 …": "\xe2\x80‹U+200B›\x8b is not UTF-8 …",
}

func TestGenuineTextSurvivesAtNoCost(t *testing.T) {
	for _, text := range genuine {
		testkit.Equal(t, Reveal(text), text)
	}
	all := strings.Join(genuine, " ")
	testkit.Equal(t, testing.AllocsPerRun(10, func() { Restore(Reveal(all)) }), 0)
}

func TestHiddenTextIsNamedOrRemoved(t *testing.T) {
	for text, want := range hidden {
		testkit.Equal(t, Reveal(text), want)
	}
}

func TestEveryIgnorableCharacterIsFoundAndRestored(t *testing.T) {
	for c := range rune(unicode.MaxRune + 1) {
		if unicode.In(
			c,
			unicode.Other_Default_Ignorable_Code_Point,
			unicode.Variation_Selector,
			unicode.Bidi_Control,
			invisibles,
		) {
			text := "a" + string(c) + string(c)
			testkit.Equal(t, Reveal(text), "a"+marker(c)+marker(c))
			testkit.Equal(t, Restore(Reveal(text)), text)
		}
	}
}

func TestRestoreMakesOnlyInvisibleCharacters(t *testing.T) {
	for _, text := range []string{"‹U+002F›", "‹U+0000›", "‹U+200b›", "‹U+0200B›", "‹U++200B›", "‹U+200B", "‹U+›", "‹4 invisible characters removed›"} {
		testkit.Equal(t, Restore(text), text)
	}
	testkit.Equal(t, Restore("‹U+‹U+200B›"), "‹U+\u200B")
}

func checkProperties(t *testing.T, text string) {
	revealed := Reveal(text)
	if again := Reveal(revealed); again != revealed {
		t.Fatalf("%+q became %+q, and then %+q", text, revealed, again)
	}
	withoutFlags := revealed
	for _, flag := range flagTags {
		withoutFlags = strings.ReplaceAll(withoutFlags, "🏴"+flag, "🏴")
	}
	for run := range strings.FieldsFuncSeq(withoutFlags, func(c rune) bool { return !isInvisible(c) }) {
		if utf8.RuneCountInString(run) > maxNamed ||
			strings.ContainsFunc(run, func(c rune) bool { return c >= 0xE0000 && c <= 0xE007F }) {
			t.Fatalf("%+q still hides %+q", revealed, run)
		}
	}
	whole := !strings.Contains(text, "‹") && !strings.Contains(revealed, "removed›")
	if whole && Restore(revealed) != strings.TrimPrefix(text, byteOrderMark) {
		t.Fatalf("%+q is not restored from %+q", text, revealed)
	}
	if encoded, _ := json.Marshal(text); !json.Valid([]byte(Reveal(string(encoded)))) {
		t.Fatalf("the JSON of %+q was broken", text)
	}
}

func TestPropertiesOfShuffledText(t *testing.T) {
	alphabet := []rune(strings.Join(genuine, "") + "\uFEFF\u202E\u2060\uFE01\"\\")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text []rune
		for range random.IntN(8) {
			start := random.IntN(len(alphabet))
			text = append(text, alphabet[start:min(len(alphabet), start+1+random.IntN(8))]...)
		}
		checkProperties(t, string(text))
	}
}

func FuzzProperties(f *testing.F) {
	for _, text := range genuine {
		f.Add(text)
	}
	for text := range hidden {
		f.Add(text)
	}
	f.Fuzz(checkProperties)
}

func BenchmarkRevealUnchanged(b *testing.B) {
	for name, sample := range map[string]string{"English": "Plain text. ", "mixed": strings.Join(genuine, " ")} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(sample, 1<<20/len(sample))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Reveal(text)
			}
		})
	}
}
