package docread

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// A twin is two pieces of a file that differ in one thing. The second reads as want says, and the first does not.
type twin struct{ first, second, want string }

// readAs returns the text of a file with a name.
func readAs(t *testing.T, name, data string, selection reading.Selection) string {
	t.Helper()
	content, err := Read(t.Context(), name, []byte(data), selection)
	testkit.OK(t, err)
	return content.Text
}

// checkTwins puts each piece into a file of its own.
func checkTwins(t *testing.T, name string, fileOf func(piece string) string, twins map[string]twin) {
	for thing, pair := range twins {
		t.Run(thing, func(t *testing.T) {
			testkit.Lacks(t, readAs(t, name, fileOf(pair.first), reading.Selection{}), pair.want)
			testkit.Contains(t, readAs(t, name, fileOf(pair.second), reading.Selection{}), pair.want)
		})
	}
}

// checkConvertedTwins has LibreOffice save the twins in a format, and returns the file of the second pieces. Since
// that is slow, all first pieces share one file and all second pieces another. Except names what the format loses.
func checkConvertedTwins(
	t *testing.T,
	from, to string,
	fileOf func(pieces string) string,
	twins map[string]twin,
	except ...string,
) string {
	var firsts, seconds string
	things := slices.Sorted(maps.Keys(twins))
	things = slices.DeleteFunc(things, func(thing string) bool { return slices.Contains(except, thing) })
	for _, thing := range things {
		firsts += twins[thing].first
		seconds += twins[thing].second
	}
	folder := t.TempDir()
	first := testkit.Write(t, folder, "first."+from, fileOf(firsts))
	files := converted(t, to, first, testkit.Write(t, folder, "second."+from, fileOf(seconds)))
	firstText := readAs(t, "a."+to, files[0], reading.Selection{})
	secondText := readAs(t, "a."+to, files[1], reading.Selection{})
	for _, thing := range things {
		if want := twins[thing].want; strings.Contains(firstText, want) || !strings.Contains(secondText, want) {
			t.Errorf("%s: only the second should have %q", thing, want)
		}
	}
	if t.Failed() {
		t.Logf("first:\n%s\nsecond:\n%s", firstText, secondText)
	}
	refused(t, "cut."+to, files[1][:len(files[1])/2], reading.ErrDamaged)
	checkScrambled(t, "a."+to, files[1])
	return files[1]
}

// checkScrambled changes some bytes of a file in many ways, none of which may trip its reader.
func checkScrambled(t *testing.T, name, file string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		data := []byte(file)
		for range 20 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		_, err := Read(t.Context(), name, data, reading.Selection{TextOnly: true})
		testkit.Lacks(t, fmt.Sprint(err), "runtime error")
	}
}

// cellsOf returns what a query sees: each cell's text, and its value if it has one.
func cellsOf(t *testing.T, name, data, sheetName string) string {
	t.Helper()
	sheet, err := ReadSheet(t.Context(), name, []byte(data), reading.Selection{Sheet: sheetName})
	testkit.OK(t, err)
	var lines []string
	for _, row := range sheet.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, strings.TrimSuffix(cell.Text+"="+cell.Value, "="))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}
