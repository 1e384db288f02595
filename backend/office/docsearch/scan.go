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

	// usedBytes is how much of the index this search has read or written.
	usedBytes atomic.Int64
	hasStored atomic.Bool
	warnOnce  sync.Once

	progressLock sync.Mutex
	lastProgress time.Time
}

func newScanner(index Index, request Request) *scanner {
	s := &scanner{index: index, request: request, memory: semaphore.NewWeighted(memoryBytes)}
	for _, file := range request.Files {
		s.names = append(s.names, entryName(file.Path))
	}
	return s
}

// scan calls visit with the document of each chosen file, on all cores. A document lasts only for that call.
func (s *scanner) scan(ctx context.Context, chosen []int, withSource bool, visit func(file int, doc *document)) error {
	var next, done atomic.Int64
	var workers sync.WaitGroup
	s.lastProgress = time.Now()
	s.usedBytes.Store(0)
	for range min(runtime.GOMAXPROCS(0), len(chosen)) {
		workers.Go(func() {
			var reader entryReader
			for ctx.Err() == nil {
				position := int(next.Add(1)) - 1
				if position >= len(chosen) {
					return
				}
				s.visitOne(ctx, &reader, chosen[position], withSource, visit)
				s.showProgress(int(done.Add(1)), len(chosen))
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

func (s *scanner) visitOne(
	ctx context.Context,
	reader *entryReader,
	i int,
	withSource bool,
	visit func(file int, doc *document),
) {
	file := s.request.Files[i]
	if cause := causeByName(file.Path); cause != "" {
		visit(i, unsearched(cause))
		return
	}
	needed := min(max(file.Stat.Size*expansion, leastMemoryBytes), memoryBytes)
	if s.memory.Acquire(ctx, needed) != nil {
		return
	}
	defer s.memory.Release(needed)
	doc := s.index.load(reader, s.names[i], file, withSource)
	if doc != nil {
		s.usedBytes.Add(onDisk(int64(reader.size)))
	} else {
		doc = s.read(ctx, i)
	}
	visit(i, doc)
	if cap(reader.buffer) > keptBufferBytes {
		reader.buffer = nil
	}
}

// read reads a file itself, and keeps its document for the next search.
func (s *scanner) read(ctx context.Context, i int) *document {
	file := s.request.Files[i]
	isSettled := hasSettled(file.Stat, time.Now())
	data, err := s.request.Read(file.Path)
	if err != nil {
		return unsearched(CauseUnreadable)
	}
	doc, err := extract(ctx, file.Path, data)
	if err != nil {
		return unsearched(CauseUnreadable)
	}
	if isSettled && s.index.folder != "" {
		if err := s.keep(i, doc); err != nil {
			s.warnOnce.Do(func() { slog.Warn("the index of files cannot be written", "error", err) })
		}
	}
	return doc
}

// keep stores a document, unless this search alone has filled the index.
func (s *scanner) keep(i int, doc *document) error {
	fields, err := entryFields(s.request.Files[i], doc)
	if err != nil {
		return err
	}
	size := onDisk(entrySize(fields))
	if s.usedBytes.Add(size) > s.index.maxBytes {
		s.usedBytes.Add(-size)
		return nil
	}
	s.hasStored.Store(true)
	return s.index.store(s.names[i], fields)
}

func (s *scanner) showProgress(done, total int) {
	s.progressLock.Lock()
	defer s.progressLock.Unlock()
	// The second scan, of the few files that are shown, would seem to start the search over.
	if total == len(s.request.Files) && time.Since(s.lastProgress) >= progressEvery {
		s.lastProgress = time.Now()
		s.request.Progress(done, total)
	}
}
