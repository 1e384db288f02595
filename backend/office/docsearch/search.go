package docsearch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"gander/backend/platform/disk"
)

// A File is one that may be searched. It is an ordinary file, whose content is on this computer.
type File struct {
	// Path is absolute, and has its links followed.
	Path string
	// Name is what the result calls the file.
	Name string
	Stat disk.Stat
}

// A Request is one search.
type Request struct {
	Query *Query
	// Root is the folder that was listed to find the files.
	Root  string
	Files []File
	// MaxPassages and MaxBytes limit the result. The bytes count each passage with its place and its file's name.
	MaxPassages, MaxBytes int
	// WithOCR has OCR read all scans and pictures. Without it, only a few scanned pages are read.
	WithOCR bool

	// Read returns a file's content. It is called from many goroutines.
	Read func(path string) ([]byte, error)
	// IsExcluded reports whether the index must forget a file, though it is still there.
	IsExcluded func(path string) bool
	// Progress is told a few times a second how many files are done.
	Progress func(done, total int)
	// OCRProgress is told the same of the pages that OCR reads.
	OCRProgress func(done, total int)
}

// A Result is what a search found, and what it could not look at.
type Result struct {
	// Fit is the best that any file has. Files with a lesser one are left out.
	Fit Fit
	// Shown holds the best files, best first.
	Shown []FilePassages
	// Passages and Files count all that match, whether shown or not. Identical files count as one.
	Passages, Files int
	// Words is set if nothing matches a phrase of several words.
	Words []WordCount
	// Searched counts the files of which at least a part was searched.
	Searched int
	// Gaps is in the order of the request's files.
	Gaps []FileGap
	// OCRErr says why OCR could not run, if it was to.
	OCRErr error
}

// A WordCount says how many files have a folded word.
type WordCount struct {
	Word  string
	Files int
}

// FilePassages are the passages of one file, in the order in which they stand.
type FilePassages struct {
	File     File
	Passages []Passage
	// Copies holds the names of the other files with the same bytes.
	Copies []string
}

// A FileGap is a gap with its file.
type FileGap struct {
	File File
	Gap
	// IsPartial is set if the rest of the file was searched.
	IsPartial bool
}

// An outcome is what the first scan has learnt of one file.
type outcome struct {
	fit        Fit
	count      int
	score      float64
	isSearched bool
	gaps       []Gap
	// scans counts the pages that OCR has yet to read.
	scans     int
	isPicture bool
	digest    string
	// copies holds the names of the identical files that this one stands for.
	copies []string
	// words holds the indexes of the query's words that the file has. It is complete only if no file matches.
	words []int
}

// Search brings the index up to date for some files, and searches them. It fails only if it is stopped, and the index
// then keeps what has been read.
//
// It scans twice: all the files to rank them, and then the best for their passages. So it never holds more than a few
// documents in memory.
func (x Index) Search(ctx context.Context, request Request) (Result, error) {
	s := newScanner(x, request)
	inUse := make(map[string]bool, len(s.names))
	for _, name := range s.names {
		inUse[name] = true
	}
	x.forget(ctx, request.Root, inUse, request.IsExcluded)
	defer func() {
		if s.hasStored.Load() {
			x.trim(inUse)
		}
	}()

	outcomes := make([]outcome, len(request.Files))
	all := make([]int, len(outcomes))
	for i := range all {
		all[i] = i
	}
	s.assess(ctx, all, outcomes)
	recognized, ocrErr := s.recognizeScans(ctx, outcomes)
	s.assess(ctx, recognized, outcomes)

	result, ranked := summarize(request.Files, outcomes)
	result.OCRErr = ocrErr
	if result.Fit == FitNone {
		result.Words = request.Query.countWords(outcomes)
	}
	result.Shown = s.show(ctx, ranked[:min(len(ranked), request.MaxPassages)], outcomes)
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	return result, nil
}

// summarize returns a result without its passages, and the files that fit best, best first.
func summarize(files []File, outcomes []outcome) (result Result, ranked []int) {
	for i, o := range outcomes {
		result.Fit = max(result.Fit, o.fit)
		if o.isSearched {
			result.Searched++
		}
		for _, gap := range o.gaps {
			result.Gaps = append(result.Gaps, FileGap{File: files[i], Gap: gap, IsPartial: o.isSearched})
		}
	}
	for i, o := range outcomes {
		if o.count > 0 && o.fit == result.Fit {
			ranked = append(ranked, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(outcomes[b].score, outcomes[a].score) })
	ranked = withoutCopies(files, outcomes, ranked)
	result.Files = len(ranked)
	for _, i := range ranked {
		result.Passages += outcomes[i].count
	}
	return result, ranked
}

// withoutCopies keeps the first of each set of identical files, and names the others in its outcome.
func withoutCopies(files []File, outcomes []outcome, ranked []int) (kept []int) {
	// The same bytes may be read in another way under another ending.
	type identity struct{ digest, ending string }
	firsts := map[identity]int{}
	for _, i := range ranked {
		key := identity{digest: outcomes[i].digest, ending: endingOf(files[i].Path)}
		if first, isCopy := firsts[key]; isCopy {
			outcomes[first].copies = append(outcomes[first].copies, files[i].Name)
		} else {
			firsts[key] = i
			kept = append(kept, i)
		}
	}
	return kept
}

// assess matches the chosen files, and sets their outcomes.
func (s *scanner) assess(ctx context.Context, chosen []int, outcomes []outcome) {
	query := s.request.Query
	// Once any file has the phrase, the single words are of no more interest.
	var hasExact, hasMatch atomic.Bool
	var done atomic.Int64
	s.scan(ctx, chosen, scanOptions{withSource: query.needsSource()}, func(i int, doc *document) {
		found := query.match(ctx, doc, !hasExact.Load())
		outcomes[i] = outcome{
			fit:        found.fit,
			count:      found.count,
			isSearched: doc.isSearched(),
			gaps:       doc.allGaps(),
			scans:      len(doc.scans),
			isPicture:  len(doc.views) == 0,
			digest:     doc.digest,
		}
		if found.count == 0 && !hasMatch.Load() {
			outcomes[i].words = query.wordsIn(doc)
		}
		if found.count > 0 {
			hasMatch.Store(true)
			outcomes[i].score = score(found, query.isInName(s.request.Files[i].Name))
		}
		if found.fit == FitExact {
			hasExact.Store(true)
		}
		s.showProgress(s.request.Progress, int(done.Add(1)), len(chosen))
	})
}

// score ranks a file by its best hit, then by whether its name has the query's words, and then by its number of hits.
func score(found match, isInName bool) float64 {
	best := slices.MaxFunc(found.hits, func(a, b hit) int { return cmp.Compare(a.quality, b.quality) })
	// The two lesser terms stay below a half each, and so below one step of quality.
	total := best.quality + (1-1/math.Sqrt(float64(found.count)))/2
	if isInName {
		total += 0.5
	}
	return total
}

// show returns the passages of the ranked files.
func (s *scanner) show(ctx context.Context, ranked []int, outcomes []outcome) []FilePassages {
	// Each file gets the same share, so that one with many passages does not crowd out the others.
	share := 0
	for total := 0; total < s.request.MaxPassages && share < s.request.MaxPassages; share++ {
		for _, i := range ranked {
			if outcomes[i].count > share {
				total++
			}
		}
	}
	query := s.request.Query
	shown := make([]FilePassages, len(ranked))
	s.scan(ctx, ranked, scanOptions{withSource: true}, func(i int, doc *document) {
		if found := query.match(ctx, doc, outcomes[i].fit != FitExact); found.count > 0 {
			passages := query.passages(found, share)
			shown[slices.Index(ranked, i)] = FilePassages{
				File:     s.request.Files[i],
				Passages: passages,
				Copies:   outcomes[i].copies,
			}
		}
	})
	return cutToSize(shown, s.request.MaxPassages, s.request.MaxBytes)
}

// cutToSize keeps each file's best passage, then each one's second best, and so on, until a limit is reached.
func cutToSize(files []FilePassages, maxPassages, maxBytes int) []FilePassages {
	// overheadBytes allows for a line's number and the punctuation around a passage.
	const overheadBytes = 12
	// namedCopies is how many of a file's copies a result is expected to name.
	const namedCopies = 10
	type candidate struct{ file, rank, size int }
	var candidates []candidate
	for i, file := range files {
		for _, passage := range file.Passages {
			size := len(file.File.Name) + len(passage.Place) + len(passage.Text) + overheadBytes
			if passage.rank == 0 && file.Copies != nil {
				size += len(file.File.Name) + len(strings.Join(file.Copies[:min(len(file.Copies), namedCopies)], ", "))
			}
			candidates = append(candidates, candidate{file: i, rank: passage.rank, size: size})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	kept := make([]int, len(files))
	for count, c := range candidates {
		maxBytes -= c.size
		if count == maxPassages || maxBytes < 0 && count > 0 {
			break
		}
		kept[c.file]++
	}
	for i := range files {
		files[i].Passages = slices.DeleteFunc(files[i].Passages, func(p Passage) bool { return p.rank >= kept[i] })
	}
	return slices.DeleteFunc(files, func(file FilePassages) bool { return len(file.Passages) == 0 })
}
