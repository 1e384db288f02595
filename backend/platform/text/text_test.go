package text

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"gander/backend/testkit"
)

func TestTextIsReadAndWrittenAsItWasSaved(t *testing.T) {
	late := strings.Repeat("plain,1\n", 20_000) + "café,2\n"
	for _, c := range []struct {
		form encoding.Encoding
		text string
	}{
		{unicode.UTF8, late},
		{unicode.UTF8BOM, "café"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "café 日本"},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "café"},
		{charmap.Windows1252, late},
		{charmap.Windows1252, "café"},
		{charmap.Windows1252, "Müller;Straße;12,50 €\r\n“Señor” – crème brûlée à São Paulo\r\n"},
		{charmap.Windows1252, "Name,Amount\nJosé,£5\nZoë,£7\nFrançois,£1\nMuñoz,£2\nSøren,£3\n"},
		{charmap.Windows1251, "Договор аренды квартиры заключен на один год, и оплата производится в начале каждого месяца."},
		{japanese.ShiftJIS, "日付,内容,金額\nこの契約は一年ごとに更新されます。家賃は毎月の末日までに支払ってください。"},
		{simplifiedchinese.GBK, "日期,说明,金额\n这是我们的租赁合同，租金在每个月的第一天支付，不能提前终止。"},
	} {
		raw, err := c.form.NewEncoder().Bytes([]byte(c.text))
		testkit.OK(t, err)
		file, err := Decode(raw)
		testkit.OK(t, err)
		if file.Text != c.text || file.Lossy() {
			t.Errorf("%v was read as %q: %.100q", c.form, file.Guessed, file.Text)
		}
	}
}

func TestALetterThatTheEncodingLacksIsNamed(t *testing.T) {
	file, err := Decode([]byte("caf\xe9"))
	testkit.OK(t, err)
	_, err = file.Encode("café 日")
	testkit.Equal(t, err.Error(), "it is saved as windows-1252, which has no '日'")
}

func TestOneBadByteDoesNotGarbleUTF8(t *testing.T) {
	file, err := Decode([]byte(strings.Repeat("déjà vu ", 20) + "\xc3"))
	testkit.OK(t, err)
	testkit.Contains(t, file.Text, "déjà vu \uFFFD")
	testkit.Equal(t, file.Lossy(), true)
}

func TestShortHashNeverChanges(t *testing.T) {
	if got := ShortHash("abc"); got != "ba7816bf8f01cfea414140de5dae2223" {
		t.Errorf("got %s", got)
	}
}
