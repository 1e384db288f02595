package organizer

import (
	"cmp"
	"strings"
	"time"

	// Windows has no database of time zones by the names that calendars use.
	_ "time/tzdata"

	"github.com/emersion/go-ical"
	"github.com/shopspring/decimal"

	"gander/backend/office/spreadsheet"
)

// A moment is a date or a time as a calendar shows it.
type moment struct {
	time.Time
	// unreadable holds a value that is no date, as it is written.
	unreadable string
	isAllDay   bool
	// zone is the name that the file gives. If the system does not know it, Time holds the wall clock as UTC.
	zone        string
	isZoneKnown bool
}

// zones looks up the time zones of one calendar.
type zones struct {
	// home names the zone in which to show times that are given in UTC. It may be empty.
	home   string
	loaded map[string]*time.Location
}

// load returns nil for a zone that the system does not know, such as one with a name from Windows.
func (z *zones) load(name string) *time.Location {
	location, isLoaded := z.loaded[name]
	if !isLoaded && name != "" {
		// The error says no more than the nil does.
		location, _ = time.LoadLocation(name)
		z.loaded[name] = location
	}
	return location
}

func (z *zones) moment(written string, parameters ical.Params) moment {
	const dateLayout, timeLayout = "20060102", "20060102T150405"
	if date, err := time.Parse(dateLayout, written); err == nil {
		return moment{Time: date, isAllDay: true}
	}
	clock, isUTC := strings.CutSuffix(written, "Z")
	zone := parameters.Get("TZID")
	if isUTC {
		zone = "UTC"
	}
	location := z.load(zone)
	parsed, err := time.ParseInLocation(timeLayout, clock, cmp.Or(location, time.UTC))
	if err != nil {
		return moment{unreadable: written}
	}
	if home := z.load(z.home); isUTC && home != nil {
		parsed, zone = parsed.In(home), z.home
	}
	return moment{Time: parsed, zone: zone, isZoneKnown: location != nil}
}

func (m moment) clock() string {
	if m.isAllDay {
		return "all day"
	}
	return strings.TrimSuffix(m.Format(time.TimeOnly), ":00")
}

func (m moment) String() string {
	switch {
	case m.IsZero():
		return m.unreadable
	case m.isAllDay:
		return m.Format(time.DateOnly)
	}
	return strings.TrimSpace(m.Format(time.DateOnly) + " " + m.clock() + " " + m.zone)
}

func (m moment) dateCell() spreadsheet.Cell {
	return spreadsheet.Cell{Text: m.Format(time.DateOnly), Value: m.Format(time.DateOnly)}
}

// addTimes fills the columns for when an entry begins and ends. The end's date is given only if it is another day.
func (e entry) addTimes(properties ical.Props, home *zones) {
	var start, end moment
	if property := properties.Get("DTSTART"); property != nil {
		start = home.moment(property.Value, property.Params)
	}
	if property := properties.Get("DTEND"); property != nil {
		end = home.moment(property.Value, property.Params)
	} else if property := properties.Get("DURATION"); property != nil {
		end = moment{unreadable: "after " + property.Value}
		if length, err := property.Duration(); err == nil && !start.IsZero() {
			end = start
			end.Time = start.Add(length)
		}
	}
	if start.IsZero() {
		e.add("Date", start.String())
	} else {
		e["Date"] = start.dateCell()
		e.add("Time", start.clock())
		e.add("Time zone", start.zone)
	}
	if start.IsZero() || end.IsZero() {
		e.add("End date", end.String())
	} else {
		e.addEnd(start, end)
	}
}

func (e entry) addEnd(start, end moment) {
	// The file names the day after the last one.
	if end.isAllDay && end.After(start.Time) {
		end.Time = end.AddDate(0, 0, -1)
	}
	if end.dateCell() != start.dateCell() {
		e["End date"] = end.dateCell()
	}
	if end.isAllDay {
		return
	}
	if end.zone == start.zone {
		e.add("End time", end.clock())
	} else {
		e.add("End time", end.clock()+" "+end.zone)
	}
	if end.zone == start.zone || start.isZoneKnown && end.isZoneKnown {
		hours := decimal.NewFromFloat(end.Sub(start.Time).Hours())
		e["Hours"] = spreadsheet.Cell{Text: hours.Round(2).String(), Value: hours.Round(10).String()}
	}
}
