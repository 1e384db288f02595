package runtimes

import (
	"context"
	"net/http"
	"sync"
	"time"
)

const notifyInterval = 200 * time.Millisecond

// An Installer runs one installation of each runtime at a time, and knows how far it is.
type Installer struct {
	root     string
	client   *http.Client
	changed  func()
	platform platform

	mu   sync.Mutex
	jobs map[Runtime]*job
}

type job struct {
	cancel      context.CancelFunc
	done, total int64
	notifiedAt  time.Time

	ended chan struct{}
	err   error
	// abandoned is set if the job ended because its caller's context did, and not by Cancel.
	abandoned bool
}

// NewInstaller returns an installer for a folder. It calls changed when [Installer.Progress] has news.
func NewInstaller(root string, client *http.Client, changed func()) *Installer {
	return &Installer{root: root, client: client, changed: changed, platform: thisPlatform(), jobs: map[Runtime]*job{}}
}

// Install returns once the runtime's programs are in [Folders], and downloads only if one is missing.
// A second call shares the work of the first, and takes it over if the first one's context ends.
func (i *Installer) Install(ctx context.Context, r Runtime) error {
	work, cancel := context.WithCancel(ctx)
	defer cancel()
	for {
		j, first := i.join(r, cancel)
		if first {
			i.changed()
			j.err = i.install(work, r, func(done, total int64) { i.advance(j, done, total) })
			j.abandoned = ctx.Err() != nil
			i.finish(r, j)
			return j.err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-j.ended:
			if !j.abandoned {
				return j.err
			}
		}
	}
}

// Cancel ends every Install of the runtime with [context.Canceled]. The next goes on from what has arrived.
func (i *Installer) Cancel(r Runtime) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if j := i.jobs[r]; j != nil {
		j.cancel()
	}
}

// Progress counts the bytes of the download. total is 0 until the server has said.
func (i *Installer) Progress(r Runtime) (done, total int64, running bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if j := i.jobs[r]; j != nil {
		return j.done, j.total, true
	}
	return 0, 0, false
}

func (i *Installer) join(r Runtime, cancel context.CancelFunc) (j *job, first bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	first = i.jobs[r] == nil
	if first {
		i.jobs[r] = &job{cancel: cancel, ended: make(chan struct{})}
	}
	return i.jobs[r], first
}

func (i *Installer) advance(j *job, done, total int64) {
	i.mu.Lock()
	j.done = done
	j.total = total
	i.mu.Unlock()
	// The last byte is always told, or the bar would stand short while the archive is unpacked.
	if done == total || time.Since(j.notifiedAt) >= notifyInterval {
		j.notifiedAt = time.Now()
		i.changed()
	}
}

func (i *Installer) finish(r Runtime, j *job) {
	i.mu.Lock()
	delete(i.jobs, r)
	i.mu.Unlock()
	close(j.ended)
	i.changed()
}
