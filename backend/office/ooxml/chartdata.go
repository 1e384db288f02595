package ooxml

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

// points returns the texts that a source such as cat or val holds, by their positions.
// A position that has none stays empty.
func (c *chartReader) points(source *Element) []string {
	const maxLevels = 16
	levels := source.Descendants("lvl")
	if len(levels) == 0 {
		levels = []*Element{source}
	}
	// Categories of several levels are saved from the innermost, such as the month, to the outermost, such as the year.
	texts := c.level(levels[0])
	for _, level := range levels[1:min(len(levels), maxLevels)] {
		outer := c.level(level)
		group := ""
		texts = append(texts, make([]string, max(0, len(outer)-len(texts)))...)
		for i := range texts {
			if i < len(outer) && outer[i] != "" {
				group = markdown.Excerpt(outer[i], 100)
			}
			texts[i] = strings.Trim(group+" / "+texts[i], " /")
		}
	}
	reference := source.Find("f").Content()
	if len(texts) > 0 || reference == "" {
		return texts
	}
	if c.cells != nil {
		texts = c.cells(reference)
	}
	if len(texts) == 0 {
		c.note("The chart has no copy of %s.", reference)
	}
	if len(texts) > reading.MaxShownRows {
		c.noteCut()
		return slices.Clip(texts[:reading.MaxShownRows])
	}
	return texts
}

func (c *chartReader) noteCut() { c.note("Only the first %d points are shown.", reading.MaxShownRows) }

func (c *chartReader) level(level *Element) (texts []string) {
	format := cmp.Or(level.Find("formatCode").Content(), level.Attr("formatCode"))
	if format == "" && cmp.Or(level.Child("numRef"), level.Child("numLit")) != nil {
		format = "General"
	}
	for _, point := range level.Descendants("pt") {
		position := point.IntAttr("idx", 0)
		if position < 0 || position >= reading.MaxShownRows {
			c.noteCut()
			continue
		}
		texts = append(texts, make([]string, max(0, position+1-len(texts)))...)
		value := cmp.Or(point.Child("v"), point).Content()
		texts[position] = c.formatNumber(value, cmp.Or(point.Attr("formatCode"), format))
	}
	return texts
}

var (
	// formatLiterals matches the parts of a number format that are no codes: quoted text, [Red], and escaped letters.
	formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)`)
	// formatUnit matches a currency or a unit in a number format.
	formatUnit = regexp.MustCompile(`\[\$([^\]-]+)|\[[^\]]*\]|"([^"]*[\pL\p{Sc}%][^"]*)"|(\p{Sc})`)
)

// formatNumber writes a value in full, as a date or a percentage if its format says so, and notes the format's unit.
// Text has no format, and stays as it is.
func (c *chartReader) formatNumber(value, format string) string {
	const longestFormat = 255
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || format == "" || len(format) > longestFormat {
		return value
	}
	codes := strings.ToLower(formatLiterals.ReplaceAllString(format, ""))
	// The last day that Office knows is 31 December 9999.
	const lastDay = 2958465
	if strings.ContainsAny(codes, "ymdhs") && 0 <= number && number <= lastDay {
		return c.formatDate(number, codes)
	}
	for _, match := range formatUnit.FindAllStringSubmatch(format, -1) {
		if unit := strings.TrimSpace(match[1] + match[2] + match[3]); unit != "" {
			c.note("Unit: %s.", unit)
			break
		}
	}
	if strings.Contains(codes, "%") {
		return shortest(number*100) + "%"
	}
	return shortest(number)
}

// shortest keeps the 15 digits that Office keeps, so that 4.4000000000000004 is 4.4.
func shortest(number float64) string { return strconv.FormatFloat(number, 'g', 15, 64) }

func (c *chartReader) formatDate(days float64, codes string) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if c.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	const secondsInDay = 24 * 60 * 60
	seconds := int64(math.Round(days * secondsInDay))
	moment := time.Unix(epoch.Unix()+seconds, 0).UTC()
	switch {
	case !strings.ContainsAny(codes, "hs"):
		return moment.Format(time.DateOnly)
	case strings.ContainsAny(codes, "yd"):
		return moment.Format(time.DateTime)
	}
	return strconv.FormatInt(seconds/3600, 10) + moment.Format(":04:05")
}
