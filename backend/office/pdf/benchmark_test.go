package pdf

import (
	"slices"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// BenchmarkFirstPDF measures the wait for the first file of a program, with an empty cache and with a filled one.
func BenchmarkFirstPDF(b *testing.B) {
	data := onePage(statementHead).bytes()
	readFirst := func(b *testing.B, folder string) {
		e := newEngine(folder)
		_, err := e.read(b.Context(), data, reading.Selection{})
		testkit.OK(b, err)
		b.StopTimer()
		<-e.compiled.made.Done()
		testkit.OK(b, e.compiled.pool.Close())
		b.StartTimer()
	}
	b.Run("new profile", func(b *testing.B) {
		for b.Loop() {
			readFirst(b, b.TempDir())
		}
	})
	b.Run("filled cache", func(b *testing.B) {
		filled := b.TempDir()
		pool, err := newEngine(filled).compile()
		testkit.OK(b, err)
		testkit.OK(b, pool.Close())
		for b.Loop() {
			readFirst(b, filled)
		}
	})
}

// BenchmarkPages reads full pages of a table and of prose, and files of one short page as an index does.
func BenchmarkPages(b *testing.B) {
	const sentence = "the tenant shall pay the rent on the first day of each month, and shall keep the garden"
	table := cells(760, slices.Repeat([]string{"3 May 2026|Corner shop|1,030.00||12,400.50"}, 45)...)
	prose := down(50, 760, slices.Repeat([]string{sentence}, 50)...)
	for name, pages := range map[string][]string{
		"table":      slices.Repeat([]string{table}, 20),
		"prose":      slices.Repeat([]string{prose}, 20),
		"small file": {statementHead},
	} {
		b.Run(name, func(b *testing.B) {
			data := testFile{pages: pages}.bytes()
			selection := reading.Selection{TextOnly: true, UpTo: 1 << 20}
			read(b, labelled, selection)
			<-sharedEngine().compiled.made.Done()
			for b.Loop() {
				_, err := Read(b.Context(), data, selection)
				testkit.OK(b, err)
			}
			b.ReportMetric(float64(b.N*len(pages))/b.Elapsed().Seconds(), "pages/s")
		})
	}
}
