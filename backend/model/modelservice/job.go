package modelservice

import (
	"context"
	"sync"

	"gander/backend/chat"
)

// A SetupProgress is how far the setting up of a model has come.
type SetupProgress struct {
	Stage Stage `json:"stage"`
	// Done and Total are in bytes. Total is 0 while it is not known.
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// A Stage is what is being waited for.
type Stage string

const (
	StageNone    Stage = ""
	StageProgram Stage = "program"
	StageSpeed   Stage = "speed"
	StageModel   Stage = "model"
	StageTrial   Stage = "trial"
	StageSignIn  Stage = "signIn"
)

// A job is the one download or sign-in that may be under way.
type job struct {
	// running is held for the whole of a job, so that the next waits until this one has ended.
	running sync.Mutex

	// mu guards cancel and progress.
	mu       sync.Mutex
	cancel   context.CancelFunc
	progress SetupProgress
}

// runJob does a job in place of any earlier one, whose page may have been closed.
func (r *Registry) runJob(ctx context.Context, work func(context.Context) (FoundService, error)) (FoundService, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.job.mu.Lock()
	if r.job.cancel != nil {
		r.job.cancel()
	}
	r.job.cancel = cancel
	r.job.mu.Unlock()

	r.job.running.Lock()
	defer r.job.running.Unlock()
	defer func() { r.beginStage(StageNone) }()
	found, err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return FoundService{}, &chat.Problem{Phrase: chat.NewPhrase("problem.setUpStopped"), Calm: true}
	}
	return found, err
}

// beginStage begins a stage, and returns a function that reports its progress.
func (r *Registry) beginStage(stage Stage) func(done, total int64) {
	report := func(done, total int64) {
		r.job.mu.Lock()
		defer r.job.mu.Unlock()
		r.job.progress = SetupProgress{Stage: stage, Done: done, Total: total}
	}
	report(0, 0)
	return report
}

// SetupProgress says how far the download or sign-in has come.
func (r *Registry) SetupProgress() SetupProgress {
	r.job.mu.Lock()
	defer r.job.mu.Unlock()
	return r.job.progress
}

// Cancel ends the download or sign-in. A later download goes on from what has arrived.
func (r *Registry) Cancel() {
	r.job.mu.Lock()
	defer r.job.mu.Unlock()
	if r.job.cancel != nil {
		r.job.cancel()
	}
}
