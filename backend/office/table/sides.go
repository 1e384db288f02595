package table

import "strings"

// A side is that of an account on which an amount stands, as the CR or DR after it says.
type side int

const (
	noSide side = iota
	credit
	debit
)

// cutSide returns a cell without the CR or DR at its end.
func cutSide(cell string) (amount string, _ side) {
	trimmed := strings.TrimSuffix(cell, ".")
	at := len(trimmed) - len("CR")
	switch {
	case at < 1:
	case strings.EqualFold(trimmed[at:], "CR"):
		return cutBefore(cell, at, credit)
	case strings.EqualFold(trimmed[at:], "DR"):
		return cutBefore(cell, at, debit)
	}
	return cell, noSide
}

// cutBefore cuts a cell before its side, unless those letters end a word such as the currency IDR.
func cutBefore(cell string, at int, found side) (string, side) {
	if before := cell[at-1]; before != ' ' && !isDigit(rune(before)) {
		return cell, noSide
	}
	return strings.TrimSpace(cell[:at]), found
}

// applySides gives a sign to each value with CR or DR, and says which.
// CR is plus and DR is minus, as on a bank statement. But where only some amounts have CR and none has another sign,
// as on a card statement or an invoice, CR is what sets those apart from the charges, and is minus.
func (t *table) applySides(column int, values []string) {
	var counts [3]int
	hasMinus := false
	for i, row := range t.rows {
		if values[i] == "" {
			continue
		}
		cell := row.At(column)
		_, found := cutSide(normalise(cell.Text))
		if found != noSide && strings.HasPrefix(cell.Value, "-") {
			t.note("In %q, amounts with CR or DR have the signs that the workbook stores: %s is %s.",
				t.names[column], cell.Text, cell.Value)
			return
		}
		if found != noSide || strings.Trim(values[i], "0.") != "" {
			counts[found]++
		}
		hasMinus = hasMinus || found == noSide && values[i][0] == '-'
	}
	if counts[credit]+counts[debit] == 0 {
		return
	}
	minus := debit
	if counts[debit] == 0 && counts[noSide] > 0 && !hasMinus {
		minus = credit
		t.note("In %q, amounts with CR were taken as negative, since the others have no sign: %d.",
			t.names[column], counts[credit])
	} else {
		t.note("In %q, amounts with CR (%d) were taken as positive, and those with DR (%d) as negative.",
			t.names[column], counts[credit], counts[debit])
	}
	for i, row := range t.rows {
		if _, found := cutSide(normalise(row.At(column).Text)); found == minus && values[i] != "" {
			values[i] = "-" + strings.TrimPrefix(values[i], "-")
		}
	}
}
