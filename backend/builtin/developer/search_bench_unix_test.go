//go:build unix

package developer

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"gander/backend/extension/tool"
	"gander/backend/office/docsearch"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

// BenchmarkSearch searches folders of documents with 10 kB of text each: for the first time, and again.
func BenchmarkSearch(b *testing.B) {
	samples := sampleDocuments(b)
	folder := disk.Real(b.TempDir())
	for i := range 3000 {
		sample := samples[i%len(samples)]
		// Identical files would count as one. Each of the formats allows a line after its end.
		content := fmt.Sprintf("%s\n%% %d\n", sample.content, i)
		testkit.Write(b, folder, fmt.Sprintf("%d/%d/%d%s", i/300, i/30, i, sample.ending), content)
	}
	testkit.Write(b, folder, "0/lease.docx", documentOf(b, "lease.docx", "The medlar tree stays."))
	index := docsearch.NewIndex(b.TempDir())
	search := tool.NewSet(New(index).Tools).Lookup("search_files")
	hidden := sandbox.Secrets()
	run := func(b *testing.B, want string, pairs ...any) {
		within := &fence.Fence{Folder: folder, Hidden: hidden}
		call := tool.Invocation{Arguments: testkit.Arguments(pairs...), Fence: within, Progress: func(string) {}}
		call.Plan = search.Plan(within, call.Arguments)
		output, err := search.Call(b.Context(), call)
		testkit.OK(b, err)
		testkit.Contains(b, output.Text, want)
	}
	// This starts the PDF engine.
	run(b, "lease.docx", "query", "medlar", "path", "0")

	for _, size := range []struct{ name, path string }{{"300", "0"}, {"3000", "."}} {
		measure(b, "first/"+size.name, func(b *testing.B) {
			testkit.OK(b, index.Clear())
			run(b, "lease.docx", "query", "medlar", "path", size.path)
		})
	}
	run(b, "lease.docx", "query", "medlar")
	measure(b, "again/rare", func(b *testing.B) { run(b, "lease.docx", "query", "medlar tree") })
	measure(b, "again/common", func(b *testing.B) { run(b, "The best", "query", "payment") })
	measure(b, "again/words", func(b *testing.B) { run(b, "lease.docx", "query", "tree medlar") })
	measure(b, "again/regex", func(b *testing.B) { run(b, "lease.docx", "query", `medlar\s+\w+`, "regex", true) })
	measure(b, "stat", func(b *testing.B) {
		testkit.OK(b, filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil {
				_, err = entry.Info()
			}
			return err
		}))
	})
}

// measure also reports processor time, which a busy machine disturbs less, and the peak memory of the process so far.
func measure(b *testing.B, name string, work func(*testing.B)) {
	usage := func() (spent time.Duration, peakBytes int64) {
		var used syscall.Rusage
		testkit.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
		peakBytes = used.Maxrss
		if runtime.GOOS != "darwin" {
			peakBytes <<= 10
		}
		return time.Duration(used.Utime.Nano() + used.Stime.Nano()), peakBytes
	}
	b.Run(name, func(b *testing.B) {
		before, _ := usage()
		for b.Loop() {
			work(b)
		}
		after, peakBytes := usage()
		b.ReportMetric((after-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
		b.ReportMetric(float64(peakBytes>>20), "peak-MB")
	})
}

type sampleDocument struct{ ending, content string }

// sampleDocuments returns three Word files, three PDFs, two text files, a presentation and a workbook.
func sampleDocuments(b *testing.B) (samples []sampleDocument) {
	words := strings.Fields("the of and to in is that for tenant landlord payment notice month property agreement " +
		"shall within days written repair deposit café Müller insurance premises term 2024 1,200.50 reasonable")
	random := rand.New(rand.NewPCG(1, 2))
	for ending := range strings.FieldsSeq(".docx .docx .docx .pdf .pdf .pdf .txt .txt .pptx .xlsx") {
		paragraphs := make([]string, 40)
		for i := range paragraphs {
			for len(paragraphs[i]) < 250 {
				paragraphs[i] += words[random.IntN(len(words))] + " "
			}
		}
		content := strings.Join(paragraphs, "\n\n")
		switch ending {
		case ".txt":
		case ".xlsx":
			content = workbookOf(b, func(book *excelize.File) {
				testkit.OK(b, book.SetSheetCol("Sheet1", "A1", &paragraphs))
			})
		default:
			content = documentOf(b, "a"+ending, content)
		}
		samples = append(samples, sampleDocument{ending: ending, content: content})
	}
	return samples
}
