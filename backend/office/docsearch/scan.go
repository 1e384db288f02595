package docsearch

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// The files that are open at once share memoryBytes. Each is taken to need expansion times its size, and at least
	// leastMemoryBytes. One that needs more than all is read alone.
	memoryBytes      = 256 << 20
	leastMemoryBytes = 8 << 20
	expansion        = 32
	// keptBufferBytes is the largest buffer that a worker keeps for the next entry.
	keptBufferBytes = 4 << 20

	progressEvery = 200 * time.Millisecond
)

// A scanner brings the documents of one search, from the index or else from their files.
type scanner struct {
	index   Index
	request Request
	// names holds the name of each file's entry.
	names  []string
	memory *semaphore.Weighted

	// recognized holds the documents that OCR has added to in this search, since the index may not have kept them.
	recognized []*document

	// usedBytes is how much of the index the current scan has read or written.
	usedBytes atomic.Int64
	hasStored atomic.Bool
	warnOnce  sync.Once

	progressLock sync.Mutex
	lastProgress time.Time
}

func newScanner(index Index, request Request) *scanner {
	s := &scanner{index: index, request: request, memory: semaphore.NewWeighted(memoryBytes)}
	s.recognized = make([]*document, len(request.Files))
	s.lastProgress = time.Now()
	for _, file := range request.Files {
		s.names = append(s.names, entryName(file.Path))
	}
	return s
}

type scanOptions struct {
	// withSource asks for each view's source too.
	withSource bool
	// leastMemory is how much the visit of any file takes.
	leastMemory int64
}

// scan calls visit with the document of each chosen file, on all cores, until it is stopped. A document lasts only for
// that call.
func (s *scanner) scan(ctx context.Context, chosen []int, options scanOptions, visit func(file int, doc *document)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	s.usedBytes.Store(0)
	for range min(runtime.GOMAXPROCS(0), len(chosen)) {
		workers.Go(func() {
			var reader entryReader
			for position := next.Add(1) - 1; position < int64(len(chosen)); position = next.Add(1) - 1 {
				i := chosen[position]
				needed := min(max(s.expectedMemory(i), options.leastMemory), memoryBytes)
				if s.memory.Acquire(ctx, needed) != nil {
					return
				}
				visit(i, s.document(ctx, &reader, i, options.withSource))
				s.memory.Release(needed)
				if cap(reader.buffer) > keptBufferBytes {
					reader.buffer = nil
				}
			}
		})
	}
	workers.Wait()
}

func (s *scanner) expectedMemory(i int) int64 {
	file := s.request.Files[i]
	if documentByName(file.Path) != nil {
		return leastMemoryBytes
	}
	return max(file.Stat.Size*expansion, leastMemoryBytes)
}

// document returns a file's document from the nearest place that has it.
func (s *scanner) document(ctx context.Context, reader *entryReader, i int, withSource bool) *document {
	if doc := s.recognized[i]; doc != nil {
		return doc
	}
	file := s.request.Files[i]
	if doc := s.index.load(reader, s.names[i], file, withSource); doc != nil {
		s.usedBytes.Add(onDisk(int64(reader.size)))
		return doc
	}
	if doc := documentByName(file.Path); doc != nil {
		return doc
	}
	isSettled := hasSettled(file.Stat, time.Now())
	data, err := s.request.Read(file.Path)
	if err != nil {
		return unsearched(CauseUnreadable)
	}
	doc, err := extract(ctx, file.Path, data)
	if err != nil {
		return unsearched(CauseUnreadable)
	}
	if isSettled {
		s.keep(i, doc)
	}
	return doc
}

// keep stores a document for the next search, unless this one alone has filled the index.
func (s *scanner) keep(i int, doc *document) {
	if s.index.folder == "" {
		return
	}
	fields, err := entryFields(s.request.Files[i], doc)
	size := onDisk(entrySize(fields))
	if s.usedBytes.Add(size) > s.index.maxBytes {
		s.usedBytes.Add(-size)
		return
	}
	if err == nil {
		s.hasStored.Store(true)
		err = s.index.store(s.names[i], fields)
	}
	if err != nil {
		s.warnOnce.Do(func() { slog.Warn("the index of files cannot be written", "error", err) })
	}
}

// showProgress calls show from one goroutine at a time, and not too often.
func (s *scanner) showProgress(show func(done, total int), done, total int) {
	s.progressLock.Lock()
	defer s.progressLock.Unlock()
	if time.Since(s.lastProgress) >= progressEvery {
		s.lastProgress = time.Now()
		show(done, total)
	}
}
