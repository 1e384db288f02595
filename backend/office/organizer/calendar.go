package organizer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
)

var calendarColumns = []string{
	"Kind", "Title", "Date", "Time", "End date", "End time", "Hours", "Time zone", "Due", "Repeats", "Also on",
	"Except on", "Replaces", "Status", "Done", "Location", "Organiser", "Attendees", "Reminders", "Description",
}

// textColumns names the column of each property that is shown as it is written.
var textColumns = map[string]string{
	"SUMMARY": "Title", "LOCATION": "Location", "DESCRIPTION": "Description", "STATUS": "Status",
	"CATEGORIES": "Categories", "URL": "Link", "RRULE": "Repeats", "EXRULE": "Except on", "COMMENT": "Comment",
	"CONTACT": "Contact", "PERCENT-COMPLETE": "Percent done", "RESOURCES": "Resources", "GEO": "Position",
	"CONFERENCE": "Link", "FREEBUSY": "Busy",
}

// momentColumns names the column of each property that is a list of dates or times.
var momentColumns = map[string]string{
	"DUE": "Due", "COMPLETED": "Done", "RDATE": "Also on", "EXDATE": "Except on", "RECURRENCE-ID": "Replaces",
}

var kindNames = map[string]string{"VEVENT": "event", "VTODO": "task", "VJOURNAL": "note", "VFREEBUSY": "busy times"}

var methodNotes = map[string]string{
	"REQUEST": "This is an invitation.",
	"CANCEL":  "This cancels the event.",
	"REPLY":   "This is an answer to an invitation.",
	"COUNTER": "This proposes a change to an invitation.",
}

// Calendar returns the events and tasks of an iCalendar file.
func Calendar(data []byte) (spreadsheet.Sheet, error) {
	source, notes, err := modernise(data)
	if err != nil {
		return spreadsheet.Sheet{}, err
	}
	var entries []entry
	for decoder := ical.NewDecoder(strings.NewReader(source)); ; {
		calendar, err := decodeCalendar(decoder)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return spreadsheet.Sheet{}, err
		}
		if note := methodNotes[strings.ToUpper(valueOf(calendar.Props, "METHOD"))]; note != "" {
			notes = append(notes, note)
		}
		entries = append(entries, calendarEntries(calendar)...)
	}
	if !slices.ContainsFunc(entries, func(e entry) bool { return e["Kind"].Text != "event" }) {
		for _, e := range entries {
			delete(e, "Kind")
		}
	}
	if slices.ContainsFunc(entries, func(e entry) bool { return e["Repeats"].Text+e["Also on"].Text != "" }) {
		notes = append(notes, "An event that repeats has one row, with its first date, and so counts once.")
	}
	sheet, err := sheetOf("Calendar", calendarColumns, entries)
	sheet.Notes = slices.Compact(notes)
	return sheet, err
}

// decodeCalendar also catches the library's panic at a malformed parameter.
func decodeCalendar(decoder *ical.Decoder) (_ *ical.Calendar, err error) {
	defer reading.RecoverAsDamaged(&err)
	calendar, err := decoder.Decode()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, reading.Damaged(err)
	}
	return calendar, err
}

func calendarEntries(calendar *ical.Calendar) (entries []entry) {
	// Google writes times in UTC, and names the zone in which its user sees them.
	home := &zones{home: valueOf(calendar.Props, "X-WR-TIMEZONE"), loaded: map[string]*time.Location{}}
	for _, component := range calendar.Children {
		if component.Name == ical.CompTimezone {
			continue
		}
		e := entry{}
		e.add("Kind", cmp.Or(kindNames[component.Name], component.Name))
		e.addTimes(component.Props, home)
		for _, name := range slices.Sorted(maps.Keys(component.Props)) {
			for _, property := range component.Props[name] {
				e.addProperty(property, home)
			}
		}
		for _, alarm := range component.Children {
			e.add("Reminders", valueOf(alarm.Props, "TRIGGER"))
		}
		entries = append(entries, e)
	}
	return entries
}

// unescape stands in for the library's Text, which cuts a value at a comma that its writer did not escape.
var unescape = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";").Replace

func valueOf(properties ical.Props, name string) string {
	if property := properties.Get(name); property != nil {
		return property.Value
	}
	return ""
}

func (e entry) addProperty(property ical.Prop, home *zones) {
	switch name, value := property.Name, unescape(property.Value); {
	case textColumns[name] != "":
		e.add(textColumns[name], value)
	case momentColumns[name] != "":
		for written := range strings.SplitSeq(value, ",") {
			e.add(momentColumns[name], home.moment(written, property.Params).String())
		}
	case name == "ORGANIZER":
		e.add("Organiser", person(property))
	case name == "ATTENDEE":
		e.add("Attendees", person(property))
	case name == "ATTACH" && property.Params.Get("ENCODING") != "":
		file := cmp.Or(property.Params.Get("X-FILENAME"), property.Params.Get("FILENAME"), "a file")
		e.add("Attached", fmt.Sprintf("[%s, not shown]", file))
	case name == "ATTACH":
		e.add("Attached", value)
	case name == "CLASS" && value != "PUBLIC":
		e.add("Privacy", value)
	case name == "TRANSP" && value == "TRANSPARENT":
		e.add("Busy", "free")
	case name == "PRIORITY" && value != "0":
		e.add("Priority", value)
	}
}

func person(property ical.Prop) string {
	address := property.Value
	if scheme, rest, _ := strings.Cut(address, ":"); strings.EqualFold(scheme, "mailto") {
		address = rest
	}
	if name := property.Params.Get("CN"); name != "" && name != address {
		address = name + " <" + address + ">"
	}
	role := map[string]string{"OPT-PARTICIPANT": "optional"}[property.Params.Get("ROLE")]
	return withDetails(address, role, strings.ToLower(property.Params.Get("PARTSTAT")))
}
