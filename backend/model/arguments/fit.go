package arguments

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"
)

// maxDepth is how far into a value Fit looks.
const maxDepth = 32

var (
	numberForm = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,3})?$`)
	// thousandForm matches a number such as "1.000", which in quotes may be one or a thousand.
	thousandForm = regexp.MustCompile(`^-?[1-9]\d{0,2}\.000$`)
	// listStart matches text that begins as a list does, unlike a name such as "[draft] plan.txt".
	listStart = regexp.MustCompile(`^\s*(\[\s*["'{\[]|\[[\d\s,.-]*$|` + "```)")
)

// Fit returns arguments, which are a JSON object, in the types that the tool's schema asks for.
// What fits already stays byte for byte, and no number passes through floating point.
func Fit(schema, arguments json.RawMessage) json.RawMessage {
	f := fitter{root: gjson.ParseBytes(schema)}
	shapes := shapesOf(f.root, f.root)
	given := gjson.ParseBytes(arguments)
	if len(shapes) == 1 {
		given = unwrapped(shapes[0], given)
	}
	fitted := f.fit(shapes, given)
	if fitted == string(arguments) {
		return arguments
	}
	if object, ok := Parse([]byte(fitted)); ok {
		return object
	}
	return arguments
}

// unwrapped takes arguments out of an "arguments" that the tool does not have.
func unwrapped(tool shape, given gjson.Result) gjson.Result {
	const wrapper = "arguments"
	inner := given.Get(wrapper)
	if !inner.Exists() || len(given.Map()) != 1 || tool.schema.Get("properties."+wrapper).Exists() {
		return given
	}
	object, ok := Parse([]byte(inner.Raw))
	if !ok {
		return given
	}
	inner = gjson.ParseBytes(object)
	for name := range inner.Map() {
		if !member(tool.schema.Get("properties"), name).Exists() {
			return given
		}
	}
	return inner
}

// A fitter works at one depth of the arguments. Its methods return JSON text.
type fitter struct {
	// root is the tool's whole schema, in which references are resolved.
	root  gjson.Result
	depth int
	// inList is set for a list's items. ["a","b"] for a list of lists may be one row or two, so an item never becomes a
	// list.
	inList bool
}

func (f fitter) inside(list bool) fitter {
	return fitter{root: f.root, depth: f.depth + 1, inList: list}
}

// fit returns a value in the one shape that it can have, or else as it is.
func (f fitter) fit(shapes []shape, value gjson.Result) string {
	if f.depth > maxDepth {
		return value.Raw
	}
	fitsAlready := anyAccepts(shapes, value)
	var readings []string
	for _, s := range shapes {
		reading := ""
		if s.accepts(value) {
			reading = f.fitContents(s, value)
		} else if !fitsAlready {
			reading = f.convert(s, value)
		}
		if reading != "" && !slices.Contains(readings, reading) {
			readings = append(readings, reading)
		}
	}
	if len(readings) != 1 {
		return value.Raw
	}
	return readings[0]
}

// fitContents fits what is inside a value whose own type is right.
func (f fitter) fitContents(s shape, value gjson.Result) string {
	switch s.kind {
	case kindObject:
		return f.members(s, value)
	case kindArray:
		return f.items(s, value)
	case kindString:
		return choice(s, value)
	default:
		return value.Raw
	}
}

func (f fitter) members(s shape, object gjson.Result) string {
	var members []string
	changed := false
	for name, value := range object.ForEach {
		shapes := shapesOf(f.root, s.property(name.Str))
		if value.Type == gjson.Null && !anyAccepts(shapes, value) && !s.requires(name.Str) {
			changed = true
			continue
		}
		fitted := f.inside(false).fit(shapes, value)
		changed = changed || fitted != value.Raw
		members = append(members, name.Raw+":"+fitted)
	}
	if !changed {
		return object.Raw
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (f fitter) items(s shape, list gjson.Result) string {
	shapes := shapesOf(f.root, s.item())
	var items []string
	changed := false
	for _, item := range list.ForEach {
		fitted := f.inside(true).fit(shapes, item)
		changed = changed || fitted != item.Raw
		items = append(items, fitted)
	}
	if !changed {
		return list.Raw
	}
	return "[" + strings.Join(items, ",") + "]"
}

// choice spells a text as the one choice from which it differs only in letter case.
func choice(s shape, value gjson.Result) string {
	var alike []string
	for _, option := range s.schema.Get("enum").Array() {
		if option.Type == gjson.String && strings.EqualFold(option.Str, value.Str) {
			alike = append(alike, option.Raw)
		}
	}
	if len(alike) != 1 {
		return value.Raw
	}
	return alike[0]
}

// convert returns a value of another type in this shape, or "" if it cannot be read so.
func (f fitter) convert(s shape, value gjson.Result) string {
	switch {
	case value.Type == gjson.Null:
		return ""
	case s.kind == kindArray:
		return f.toList(s, value)
	case value.IsArray():
		return f.onlyItem(s, value.Array())
	case s.kind == kindObject:
		object, ok := Parse([]byte(value.Raw))
		if !ok {
			return ""
		}
		return f.members(s, gjson.ParseBytes(object))
	default:
		return toScalar(s.kind, value)
	}
}

// onlyItem reads a list of one as that one.
func (f fitter) onlyItem(s shape, items []gjson.Result) string {
	if len(items) != 1 || !s.accepts(items[0]) || s.kind == kindNull {
		return ""
	}
	return f.fitContents(s, items[0])
}

func toScalar(wanted kind, value gjson.Result) string {
	text := value.Raw
	if value.Type == gjson.String {
		text = strings.TrimSpace(value.Str)
	}
	switch wanted {
	case kindString:
		if value.Type == gjson.Number || value.IsBool() {
			return strconv.Quote(text)
		}
	case kindBoolean:
		if word := strings.ToLower(text); word == "true" || word == "false" {
			return word
		}
	case kindNumber, kindInteger:
		if numberForm.MatchString(text) && (value.Type == gjson.Number || !thousandForm.MatchString(text)) {
			return toNumber(wanted, text)
		}
	default:
	}
	return ""
}

// toNumber writes a whole number without a point or an exponent, which Go's decoder refuses.
func toNumber(wanted kind, text string) string {
	if wanted == kindNumber {
		return text
	}
	number, err := decimal.NewFromString(text)
	if err != nil || !number.IsInteger() {
		return ""
	}
	return number.String()
}

// toList reads a list that was put into a string, or a single value as a list of one.
func (f fitter) toList(s shape, value gjson.Result) string {
	shapes := shapesOf(f.root, s.item())
	if value.Type == gjson.String {
		list := gjson.ParseBytes(RepairUnicode(decode([]byte(value.Str))))
		switch {
		case list.IsArray() && mayBeAName(list) && anyAccepts(shapes, value):
			return ""
		case list.IsArray():
			return f.items(s, list)
		case listStart.MatchString(value.Str), strings.TrimSpace(value.Str) == "":
			// A list that is cut or garbled is no single value.
			return ""
		}
	}
	shapes = slices.DeleteFunc(shapes, func(item shape) bool { return item.kind == kindArray })
	item := f.inside(true).fit(shapes, value)
	if f.inList || !anyAccepts(shapes, gjson.Parse(item)) {
		return ""
	}
	return "[" + item + "]"
}

// mayBeAName reports whether a list such as [2024] or [None] could as well be one text with brackets in it.
func mayBeAName(list gjson.Result) bool {
	items := list.Array()
	return len(items) == 1 && items[0].Type != gjson.String && items[0].Type != gjson.JSON
}
