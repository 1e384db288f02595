package docread

import (
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func calendarOf(lines string) string {
	return "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n" + lines + "\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
}

func TestTwinsOfCalendars(t *testing.T) {
	const start = "DTSTART:20240301T100000\n"
	checkTwins(t, "a.ics", calendarOf, map[string]twin{
		"all day": {
			start,
			"DTSTART;VALUE=DATE:20240301\nDTEND;VALUE=DATE:20240304",
			"|2024-03-01|all day|2024-03-03|",
		},
		"zone":      {start, "DTSTART;TZID=W. Europe Standard Time:20240301T100000", "|10:00|W. Europe Standard Time|"},
		"UTC":       {start, "DTSTART:20240301T100000Z", "|10:00|UTC|"},
		"duration":  {start, start + "DURATION:PT1H30M", "|10:00|11:30|1.5|"},
		"overnight": {start + "DTEND:20240301T110000", start + "DTEND:20240302T110000", "|2024-03-02|11:00|25|"},
		"repeats":   {start, start + "RRULE:FREQ=WEEKLY;BYDAY=MO,FR", "|FREQ=WEEKLY;BYDAY=MO,FR|"},
		"except":    {start, start + "EXDATE:20240308T100000,20240315T100000", "2024-03-08 10:00; 2024-03-15 10:00"},
		"moved":     {start, start + "RECURRENCE-ID:20240229T100000", "2024-02-29 10:00"},
		"cancelled": {start, start + "STATUS:CANCELLED", "CANCELLED"},
		"reminder":  {start, start + "BEGIN:VALARM\nTRIGGER:-PT15M\nEND:VALARM", "-PT15M"},
		"folded":    {"SUMMARY:Caf", "SUMMARY:Caf\xc3\r\n \xa9, tea\\; cake", "Café, tea; cake"},
		"broken":    {start, start + "no colon", "Broken lines left out: 1"},
		"answer": {
			`ATTENDEE;CN="Li, Bo";PARTSTAT=ACCEPTED:mailto:bo@example.com`,
			`ATTENDEE;CN="Li, Bo";PARTSTAT=DECLINED:mailto:bo@example.com`,
			"Li, Bo <bo@example.com> (declined)",
		},
	})
}

func TestACalendarIsQueriedInItsOwnTimeZone(t *testing.T) {
	file := calendarOf("SUMMARY:Tea\nDTSTART:20240301T230000Z\nDTEND:20240302T003000Z")
	file = strings.Replace(file, "BEGIN:VEVENT", "X-WR-TIMEZONE:Asia/Tokyo\nBEGIN:VEVENT", 1)
	const want = "Title|Date|Time|End time|Hours|Time zone\nTea|2024-03-02=2024-03-02|08:00|09:30|1.5=1.5|Asia/Tokyo"
	testkit.Equal(t, cellsOf(t, "a.ics", file, ""), want)
	testkit.Contains(t, readAs(t, "a.ics", file, reading.Selection{Raw: true}), "DTSTART:20240301T230000Z")
	testkit.Equal(t, cellsOf(t, "a.ics", strings.ReplaceAll(file, "\r\n", " \r\n"), ""), want)
	refused(t, "a.ics", file[:60], reading.ErrDamaged)
	refused(t, "a.ics", calendarOf(strings.Repeat("BEGIN:A\n", 20)), reading.ErrTooLarge)
}

func TestTwinsOfContacts(t *testing.T) {
	card := func(lines string) string { return "BEGIN:VCARD\r\nVERSION:2.1\r\n" + lines + "\r\nEND:VCARD\r\n" }
	checkTwins(t, "a.vcf", card, map[string]twin{
		"type":             {"TEL;HOME:1", "TEL;CELL;VOICE:1", "|1 (cell)|"},
		"preferred":        {"TEL;PREF=2:1", "TEL;PREF=1:1", "|1 (preferred)|"},
		"second choice":    {"TEL:1", "TEL;PREF=2:1", "|1 (preference 2)|"},
		"preferred in 2.1": {"TEL:1", "TEL;PREF:1", "|1 (pref)|"},
		"label":            {"item1.TEL:1", "item1.TEL:1\nitem1.X-ABLabel:_$!<Boat>!$_", "|1 (Boat)|"},
		"two":              {"EMAIL:a@b", "EMAIL:a@b\nEMAIL:c@d", "|a@b; c@d|"},
		"name":             {"N:Ann;Lee", "N:Lee;Ann", "|2|Lee|Ann|"},
		"address":          {"ADR:;;Elm 1", `ADR:;;Elm 1\; left;Bonn;;53111`, "|Elm 1; left, Bonn, 53111|"},
		"quoted":           {"FN:J", "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:J=C3=\r\n=BCrgen", "|Jürgen|"},
		"charset":          {"FN:\xc4\xe0", "FN;CHARSET=windows-1251:\xc4\xe0", "|Да|"},
		"birthday":         {"BDAY:--0301", "BDAY:19800301", "|1980-03-01|"},
		"photo":            {"FN:A", "FN:A\nPHOTO;JPEG;ENCODING=BASE64:AAAA\r\n AAAA\r\n", "|A|photo|"},
		"other":            {"FN:A", "FN:A\nX-SPOUSE:Bo", "|A|Bo|"},
	})
	spaced := strings.ReplaceAll(card("FN:Ann"), "\r\n", " \r\n")
	testkit.Equal(t, cellsOf(t, "a.vcf", spaced, ""), "Name\nAnn")
	testkit.Equal(t, cellsOf(t, "a.vcf", card("FN:Ann")+card("FN:Bo\nTEL:+49 1"), ""), "Name|Phone\nAnn\nBo|+49 1")
}
