package doctor

import (
	"context"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"sync"

	"gander/backend/agent/gate"
	"gander/backend/extension/config"
	"gander/backend/host/metering"
	"gander/backend/host/session"
	"gander/backend/model/local"
	"gander/backend/model/modelservice"
	"gander/backend/platform/background"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/sharedfile"
)

// Deps are the parts of Gander that a check-up tries.
type Deps struct {
	Profile         profile.Profile
	Secrets         *secret.Store
	Keychain        secret.Keychain
	Models          *modelservice.Registry
	Local           *local.Runner
	ExtensionConfig *config.Store
	Gate            *gate.Shared
	Defaults        session.Defaults
	Meters          metering.Meters
	Jobs            *background.Group
	// ChildEnv gives child processes their PATH, proxy and certificates.
	ChildEnv func(context.Context) ([]string, error)
}

// A Doctor runs check-ups, one at a time, and keeps the latest result.
type Doctor struct {
	deps Deps

	mu sync.Mutex
	// stop is set while a check-up runs in the background.
	stop  context.CancelFunc
	state State
}

// New returns a doctor. It tries nothing yet.
func New(deps Deps) *Doctor { return &Doctor{deps: deps} }

// State is the check-up that is under way, or else the latest. Both are nil before the first.
type State struct {
	Running *Progress `json:"running,omitzero"`
	Latest  *Report   `json:"latest,omitzero"`
}

// ResultFile returns the path of the file that keeps the latest result.
func ResultFile(where profile.Profile) string { return filepath.Join(where.Data, "checkup.json") }

// Run checks everything, or everything but the model, and saves the result for the problem report.
func (d *Doctor) Run(ctx context.Context, withModel bool, show func(Progress)) Report {
	report := Run(ctx, d.Steps(withModel), d.deps.Secrets.SeenScrubber(), show)
	// A check-up that was stopped at once says less than the one before it.
	if len(report.Findings) == 0 {
		return report
	}
	encode := func([]byte) ([]byte, error) { return json.MarshalIndent(report, "", "  ") }
	if err := sharedfile.Update(ResultFile(d.deps.Profile), encode); err != nil {
		slog.Warn("the result of the check was not saved", "error", err)
	}
	return report
}

// Start runs a check-up in the background, unless one is under way.
func (d *Doctor) Start() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stop != nil {
		return
	}
	ctx, stop := context.WithCancel(d.deps.Jobs.Context())
	d.stop = stop
	d.state = State{Running: &Progress{Doing: Model{}.Step().Doing}}
	d.deps.Jobs.Go(func() {
		defer stop()
		report := d.Run(ctx, true, d.setProgress)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.stop = nil
		d.state = State{Latest: &report}
	})
}

func (d *Doctor) setProgress(progress Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.state.Running = &progress
}

// Stop ends the check-up that is under way, if there is one.
func (d *Doctor) Stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stop != nil {
		d.stop()
	}
}

// State returns how far the check-up is. The latest result may be that of an earlier launch, or of the command line.
func (d *Doctor) State() State {
	d.mu.Lock()
	state := d.state
	d.mu.Unlock()
	if state.Running != nil {
		return state
	}
	// A result that cannot be read is replaced by the next.
	data, _ := sharedfile.Read(ResultFile(d.deps.Profile))
	var saved Report
	if json.Unmarshal(data, &saved) == nil && (state.Latest == nil || saved.Time.After(state.Latest.Time)) {
		state.Latest = &saved
	}
	return state
}
