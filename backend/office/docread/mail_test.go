package docread

import (
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestTwinsOfMails(t *testing.T) {
	parts := func(part string) string {
		return "Content-Type: multipart/alternative; boundary=b\n\n--b\n\nHello\n--b\n" + part + "\n--b--\n"
	}
	invitation := func(method string) string {
		event := strings.Replace(calendarOf("SUMMARY:Tea"), "BEGIN:VEVENT", "METHOD:"+method+"\nBEGIN:VEVENT", 1)
		return parts("Content-Type: text/calendar\n\n" + event)
	}
	checkTwins(t, "a.eml", func(rest string) string { return "From: a@example.com\n" + rest }, map[string]twin{
		"Bcc":          {"Cc: b@example.com\n\n", "Bcc: b@example.com\n\n", "Bcc: b@example.com"},
		"Reply-To":     {"\n", "Reply-To: c@example.com\n\n", "Reply-To: c@example.com"},
		"two To lines": {"To: b\n\n", "To: b\nTo: c\n\n", "To: b, c"},
		"importance":   {"\n", "Importance: High\n\n", "Importance: high"},
		"cancellation": {invitation("REQUEST"), invitation("CANCEL"), "|Tea|\n\n[This cancels the event.]"},
		"bad header": {
			"Subject: Rent\n\nPay",
			"no colon\nSubject: Rent\n\nPay",
			"Subject: Rent\n\n[Lines among its headers",
		},
		"bad in a part": {parts("no colon\n\nA"), parts("no colon\n\nPay"), "Pay"},
		"bad parameter": {"\nA", "Content-Type: text/plain; name=a b.txt\n\nA", `[Attachment "a b.txt", 1 bytes]`},
		"bad charset":   {"\nA", "Subject: =?x?q?a?=\nContent-Type: text/plain; charset=x\n\nPay", "Pay"},
		"cut short":     {parts("\nPay"), strings.TrimSuffix(parts("\nPay\nnow"), "--b--\n"), "cut short"},
	})
}

func TestAMailsLineEndsDoNotMatter(t *testing.T) {
	const mail = "From: a\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nOne\n--b\n\nTwo\n--b--\n"
	for _, file := range []string{mail, strings.ReplaceAll(mail, "\n", "\r"), strings.Replace(mail, "\n", "\r\n", 4)} {
		testkit.Equal(t, readAs(t, "a.eml", file, reading.Selection{}), "From: a\n\nOne\n\nTwo")
	}
}

const (
	msgProperties = "__properties_version1.0"
	msgAttachment = "__attach_version1.0_#00000000/"
	msgRecipient  = "__recip_version1.0_#00000000/"
)

// outlookMessage returns an .msg file with streams, given by their paths and contents. A "$" in a path is short for
// the prefix of a property's stream.
func outlookMessage(pairs ...string) string {
	streams := map[string]string{msgProperties: strings.Repeat("\x00", 32), "__substg1.0_0037001F": wide("Miete €")}
	for i := 0; i < len(pairs); i += 2 {
		streams[strings.ReplaceAll(pairs[i], "$", "__substg1.0_")] = pairs[i+1]
	}
	return compoundFile(streams)
}

// numberProperty returns an entry of a list of properties.
func numberProperty(id uint16, value uint64) string { return little(uint16(3), id, uint32(0), value) }

func TestTwinsOfOutlookMessages(t *testing.T) {
	plain, top := outlookMessage(), strings.Repeat("\x00", 32)
	recipient := func(kind uint64) string {
		return outlookMessage(msgRecipient+msgProperties, top[:8]+numberProperty(0x0C15, kind),
			msgRecipient+"$3001001F", wide("Bo"), msgRecipient+"$39FE001F", wide("bo@example.com"))
	}
	rtf := func(source string) string {
		return outlookMessage("$10090102", "\x00\x00\x00\x00\x00\x00\x00\x00MELA\x00\x00\x00\x00"+source)
	}
	// This refers to the first six bytes of the preset, has the letters " Hi}", and ends by referring to its own end.
	const compressed = "\x00\x00\x00\x00\x0A\x00\x00\x00LZFu\x00\x00\x00\x00" + "\x21\x00\x04 Hi}\x0D\x90"
	const inner, march2024 = msgAttachment + "$3701000D/", 133537608000000000
	checkTwins(t, "a.msg", func(file string) string { return file }, map[string]twin{
		"Bcc": {recipient(1), recipient(3), "Bcc: Bo <bo@example.com>\nSubject: Miete €"},
		"Reply-To": {
			plain,
			outlookMessage("$007D001F", wide("Reply-To: c@example.com\r\n")),
			"Reply-To: c@example.com",
		},
		"code page": {
			plain,
			outlookMessage(msgProperties, top+numberProperty(0x3FFD, 1251), "$1000001E", "\xc4\xe0"),
			"Да",
		},
		"HTML": {plain, outlookMessage("$10130102", "10<sup>3</sup>"), "10^3^"},
		"RTF":  {rtf(`{\rtf1 103}`), rtf(`{\rtf1 10{\super 3}}`), "10^3^"},
		"HTML in RTF": {
			plain,
			rtf(
				`{\rtf1\fromhtml1 10{\*\htmltag84 <sup>}\htmlrtf {\super x\htmlrtf0 3\htmlrtf }\htmlrtf0{\*\htmltag92 </sup>}}`,
			),
			"10^3^",
		},
		"compressed": {plain, outlookMessage("$10090102", compressed), "€\n\nHi"},
		"invitation": {
			plain,
			outlookMessage(
				"$001A001F",
				wide("IPM.Schedule.Meeting.Request"),
				msgProperties,
				top+numberProperty(0x8000, march2024),
				"__nameid_version1.0/$00030102",
				little(uint32(0x820D), uint16(6), uint16(0)),
			),
			"When: Fri, 01 Mar 2024 10:00:00 +0000",
		},
		"attachment": {
			plain,
			outlookMessage(msgAttachment+"$3707001F", wide("a.csv"), msgAttachment+"$37010102", "a,b\n1,2"),
			"|2|1|2|",
		},
		"attached mail": {
			plain,
			outlookMessage(
				inner+msgProperties,
				top[:24],
				inner+"$0037001F",
				wide("Früher"),
				inner+"$1000001F",
				wide("Grüße"),
			),
			"Subject: Früher\n\nGrüße",
		},
	})
}

func TestAttachmentsAreReadWithoutPicturesForTheIndex(t *testing.T) {
	mail := "From: a@example.com\nContent-Type: application/octet-stream; name=a.png\nContent-Transfer-Encoding: base64\n\n"
	for isTextOnly, want := range map[bool]int{false: 1, true: 0} {
		content, err := Read(t.Context(), "a.eml", []byte(mail+dotPNG), reading.Selection{TextOnly: isTextOnly})
		testkit.OK(t, err)
		testkit.Equal(t, len(content.Pictures), want)
	}
}
