package organizer

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-vcard"

	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
)

var contactColumns = []string{
	"Name", "Last name", "First name", "Nickname", "Organisation", "Job title", "Phone", "E-mail", "Address",
	"Birthday", "Anniversary", "Website", "Categories", "Note",
}

// fieldColumns names the columns of the usual properties. Any other has a column under its own name.
var fieldColumns = map[string]string{
	"FN": "Name", "NICKNAME": "Nickname", "ORG": "Organisation", "TITLE": "Job title", "ROLE": "Job title",
	"TEL": "Phone", "EMAIL": "E-mail", "ADR": "Address", "LABEL": "Address label", "BDAY": "Birthday",
	"ANNIVERSARY": "Anniversary", "URL": "Website", "CATEGORIES": "Categories", "NOTE": "Note",
}

// bookkeeping lists the properties that no address book shows as such.
var bookkeeping = strings.Fields(`VERSION PRODID REV UID X-ABLABEL X-ABADR X-ABUID X-IMAGEHASH X-IMAGETYPE
	X-MS-OL-DESIGN X-MS-OL-DEFAULT-POSTAL-ADDRESS`)

// Contacts returns the cards of a vCard file.
func Contacts(data []byte) (spreadsheet.Sheet, error) {
	source, notes, err := modernise(data)
	if err != nil {
		return spreadsheet.Sheet{}, err
	}
	var entries []entry
	for decoder := vcard.NewDecoder(strings.NewReader(source)); ; {
		card, err := decoder.Decode()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return spreadsheet.Sheet{}, reading.Damaged(err)
		}
		entries = append(entries, contactEntry(card))
	}
	sheet, err := sheetOf("Contacts", contactColumns, entries)
	sheet.Notes = notes
	return sheet, err
}

func contactEntry(card vcard.Card) entry {
	// Apple and Google keep a field's label in a property of the same group.
	labels := map[string]string{}
	for _, label := range card["X-ABLABEL"] {
		labels[label.Group] = strings.Trim(label.Value, "_$!<>")
	}
	e := entry{}
	for _, name := range slices.Sorted(maps.Keys(card)) {
		if !slices.Contains(bookkeeping, name) {
			for _, field := range card[name] {
				e.addField(name, field, labels[field.Group])
			}
		}
	}
	for _, layout := range []string{"20060102", time.DateOnly} {
		if date, err := time.Parse(layout, e["Birthday"].Text); err == nil {
			e["Birthday"] = moment{Time: date}.dateCell()
		}
	}
	return e
}

func (e entry) addField(name string, field *vcard.Field, label string) {
	column := cmp.Or(fieldColumns[name], name)
	parts := splitParts(field.Value)
	isBinary := field.Params.Get("ENCODING") != "" && !strings.EqualFold(field.Params.Get("ENCODING"), "8BIT")
	switch {
	case name == "PHOTO" || name == "LOGO" || isBinary || strings.HasPrefix(field.Value, "data:"):
		e.add("Not shown", strings.ToLower(name))
	case name == "N":
		for i, column := range []string{"Last name", "First name", "Middle name", "Name prefix", "Name suffix"} {
			if i < len(parts) {
				e.add(column, parts[i])
			}
		}
	default:
		separator := ";"
		if name == "ADR" || name == "ORG" {
			separator = ", "
			parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
		}
		value := strings.TrimPrefix(strings.Join(parts, separator), "tel:")
		// Apple gives a birthday whose year is not known a year that stands for none.
		if year := field.Params.Get("X-APPLE-OMIT-YEAR"); year != "" {
			value = strings.Replace(value, year, "-", 1)
		}
		if value != "" {
			e.add(column, withDetails(value, append(typesOf(field), label)...))
		}
	}
}

// typesOf returns the types that say something, such as "home" or "cell", and how much a field is preferred.
func typesOf(field *vcard.Field) []string {
	types := slices.DeleteFunc(
		field.Params.Types(),
		func(kind string) bool { return kind == "internet" || kind == "voice" },
	)
	switch rank := field.Params.Get(vcard.ParamPreferred); rank {
	case "":
		return types
	case "1":
		return append(types, "preferred")
	default:
		return append(types, "preference "+rank)
	}
}

// splitParts splits a value at the semicolons that are not escaped.
func splitParts(value string) []string {
	parts := strings.Split(strings.ReplaceAll(value, `\;`, "\x00"), ";")
	for i, part := range parts {
		parts[i] = strings.NewReplacer("\x00", ";", `\:`, ":").Replace(part)
	}
	return parts
}
