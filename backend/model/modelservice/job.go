package modelservice

import (
	"context"
	"sync"

	"gander/backend/chat"
)

// A SetupProgress is how far the setting up of a model has come.
type SetupProgress struct {
	Stage Stage `json:"stage"`
	// In bytes. Total is 0 while it is not known.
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
	turn sync.Mutex

	mu      sync.Mutex
	cancel  context.CancelFunc
	headway SetupProgress
}

// run does a job in place of any earlier one, whose page may have been closed.
func (r *Registry) run(ctx context.Context, work func(context.Context) (FoundService, error)) (FoundService, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.job.mu.Lock()
	if r.job.cancel != nil {
		r.job.cancel()
	}
	r.job.cancel = cancel
	r.job.mu.Unlock()

	r.job.turn.Lock()
	defer r.job.turn.Unlock()
	defer func() { r.at(StageNone) }()
	offer, err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return FoundService{}, &chat.Problem{Phrase: chat.NewPhrase("problem.setUpStopped"), Calm: true}
	}
	return offer, err
}

// at begins a stage, and returns the way to report its progress.
func (r *Registry) at(stage Stage) func(done, total int64) {
	report := func(done, total int64) {
		r.job.mu.Lock()
		defer r.job.mu.Unlock()
		r.job.headway = SetupProgress{stage, done, total}
	}
	report(0, 0)
	return report
}

// SetupProgress says how far the download or sign-in has come.
func (r *Registry) SetupProgress() SetupProgress {
	r.job.mu.Lock()
	defer r.job.mu.Unlock()
	return r.job.headway
}

// Cancel ends the download or sign-in. A later download goes on from what has arrived.
func (r *Registry) Cancel() {
	r.job.mu.Lock()
	defer r.job.mu.Unlock()
	if r.job.cancel != nil {
		r.job.cancel()
	}
}
