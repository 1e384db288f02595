package developer

import (
	"testing"

	"gander/backend/testkit"
)

func TestBracketsInANameAreNoPattern(t *testing.T) {
	f := newFixture(t)
	f.put("Invoices [2024]/scan [1].txt", "medlar")
	f.put("Invoices [2024]/draft [old.txt", "medlar")
	f.put("Invoices 2/scan 1.txt", "medlar, but another")
	for _, found := range []string{
		f.use("read_file", "path", "Invoices [2024]/*.txt"),
		f.use("read_file", "path", "*/scan [1].*"),
		f.use("list_files", "path", "Invoices [2024]"),
		f.use("list_files", "pattern", "Invoices [2024]/*"),
		f.use("list_files", "pattern", "*[1].txt"),
		f.use("search_files", "query", "medlar", "pattern", "scan [1].txt"),
	} {
		testkit.Contains(t, found, "scan [1].txt")
		testkit.Lacks(t, found, "scan 1.txt")
	}
	testkit.Equal(t, f.use("read_file", "path", "Invoices [2024]/scan [1].txt"), "medlar")
	testkit.Contains(t, f.use("list_files", "pattern", "*[old*"), "draft [old.txt")
	testkit.Contains(t, f.use("read_file", "path", "Invoices 2/scan [0-9].txt"), "but another")
	testkit.Contains(t, f.refusal("read_file", "path", "Invoices 2/scan [1].txt"), "does not exist", "scan 1.txt")
}

func TestAppsAndLibrariesAreSingleThings(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"Photos Library.photoslibrary/originals/a.txt", "Mail.app/Contents/a.txt", "own/a.txt"} {
		f.put(name, "medlar")
	}
	testkit.Contains(t, f.use("list_files"), "Mail.app\tan app", "own/")
	for _, found := range []string{f.use("list_files", "pattern", "*.txt"), f.use("search_files", "query", "medlar")} {
		testkit.Contains(t, found, "own/a.txt", "count as one file: Mail.app, Photos Library.photoslibrary.]")
		testkit.Lacks(t, found, "originals", "Contents")
	}
	testkit.Contains(t, f.use("read_file", "path", "**/*.txt"), "1 of 1 read")
	testkit.Contains(t, f.use("find_duplicates"), "No two files are the same")
	for _, tool := range []string{"list_files", "read_file", "find_duplicates"} {
		testkit.Contains(t, f.refusal(tool, "path", "Photos Library.photoslibrary"), "treat it as one file")
	}
}

func TestSearchingFindsTextAsItIsTyped(t *testing.T) {
	f := newFixture(t)
	f.put("a.txt", "The tenant’s cafe\u0301 costs 5\u00a0euros.\n")
	for _, query := range []string{"tenant's", "CAFÉ", "5 euros"} {
		testkit.Contains(t, f.use("search_files", "query", query), "a.txt:1:")
	}
}
