package spreadsheet

import (
	"cmp"
	"fmt"
	"strings"

	"gander/backend/office/ooxml"
)

// describePivots says what each pivot table sums up, and from where. Its figures are among the cells.
func (r *sheetReader) describePivots() error {
	for _, part := range targets(r.book.linksOf(r.tab), "pivotTable") {
		table, err := r.book.parts.Parse(part)
		if err != nil {
			return err
		}
		cache, err := r.book.parts.ParseLinked(r.book.parts.Links(part), "pivotCacheDefinition")
		if err != nil {
			return err
		}
		p := pivot{table: table, cacheFields: cache.Descendants("cacheField"), fields: table.Descendants("pivotField")}
		source := cache.Child("cacheSource", "worksheetSource")
		from := cmp.Or(
			source.Attr("name"),
			strings.Trim(source.Attr("sheet")+"!"+source.Attr("ref"), "!"),
			"outside data",
		)
		cells := table.Child("location").Attr("ref")
		const remark = "[Pivot table %q in %s, of %s as last refreshed: %s]"
		r.sheet.Remark(fmt.Sprintf(remark, table.Attr("name"), cells, from, p), parseAreas(cells)...)
	}
	return nil
}

// A pivot is a pivot table. Its fields and those of its cache correspond by index.
type pivot struct {
	table               *ooxml.Element
	fields, cacheFields []*ooxml.Element
}

// String lists the table's values, its rows and columns, and what its filters leave out.
func (p pivot) String() string {
	var values, parts []string
	for _, field := range p.table.Descendants("dataField") {
		values = append(values, cmp.Or(field.Attr("subtotal"), "sum")+" of "+p.fieldName(field.IntAttr("fld", -1)))
	}
	if len(values) > 0 {
		parts = append(parts, listOf(values))
	}
	for _, axis := range [][2]string{{"rowFields", "rows"}, {"colFields", "columns"}} {
		var names []string
		for _, field := range p.table.Child(axis[0]).All() {
			// An index below 0 stands for the values.
			if index := field.IntAttr("x", -1); index >= 0 {
				names = append(names, p.fieldName(index))
			}
		}
		if len(names) > 0 {
			parts = append(parts, axis[1]+" by "+listOf(names))
		}
	}
	for index, field := range p.fields {
		hidden := 0
		for _, item := range field.Descendants("item") {
			if ooxml.IsTrue(item.Attr("h")) {
				hidden++
			}
		}
		if hidden > 0 {
			parts = append(parts, fmt.Sprintf("a filter leaves out %d of the values of %s", hidden, p.fieldName(index)))
		}
	}
	for _, filter := range p.table.Child("filters").Descendants("filter") {
		parts = append(parts, "filtered by "+p.fieldName(filter.IntAttr("fld", -1)))
	}
	return strings.Join(parts, "; ")
}

func (p pivot) fieldName(index int) string {
	return cmp.Or(itemAt(p.cacheFields, index).Attr("name"), "a field")
}
