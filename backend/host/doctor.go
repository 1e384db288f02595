package host

import (
	"context"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"gander/backend/builtin/developer"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/doctor"
	"gander/backend/model/ledger"
	"gander/backend/model/local"
	"gander/backend/model/provider"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/secret"
	"gander/backend/platform/sharedfile"
)

// A check's command ends at once unless something is wrong, but PowerShell can take long to start.
const checkSeconds = 60

// A Doctor checks this computer with the host's own parts, and keeps the latest result.
type Doctor struct {
	host     *Host
	keychain secret.Keychain
	runner   *local.Runner

	mu sync.Mutex
	// stop is set while a check runs in the background.
	stop  context.CancelFunc
	state Checkup
}

// A Checkup is the check that is under way, or else the latest. Both are nil before the first.
type Checkup struct {
	Running *doctor.Progress `json:"running,omitzero"`
	Latest  *doctor.Report   `json:"latest,omitzero"`
}

// Run checks everything, or everything but the model, and saves the result for the problem report.
func (d *Doctor) Run(ctx context.Context, withModel bool, show func(doctor.Progress)) doctor.Report {
	report := doctor.Run(ctx, d.steps(withModel), d.host.Secrets.SeenScrubber(), show)
	// A check that was stopped at once says less than the one before it.
	if len(report.Findings) == 0 {
		return report
	}
	err := sharedfile.Update(d.file(), func([]byte) ([]byte, error) { return json.MarshalIndent(report, "", "  ") })
	if err != nil {
		slog.Warn("the result of the check was not saved", "error", err)
	}
	return report
}

// Start runs a check in the background, unless one is under way.
func (d *Doctor) Start() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stop != nil {
		return
	}
	ctx, stop := context.WithCancel(d.host.Chats.life)
	d.stop = stop
	d.state = Checkup{Running: &doctor.Progress{Doing: doctor.Model{}.Step().Doing}}
	d.host.Chats.work(func() {
		defer stop()
		report := d.Run(ctx, true, d.advance)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.stop = nil
		d.state = Checkup{Latest: &report}
	})
}

func (d *Doctor) advance(progress doctor.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.state.Running = &progress
}

// Stop ends the check that is under way, if there is one.
func (d *Doctor) Stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stop != nil {
		d.stop()
	}
}

// State returns how far the check is. The latest result may be that of an earlier launch, or of the command line.
func (d *Doctor) State() Checkup {
	d.mu.Lock()
	state := d.state
	d.mu.Unlock()
	if state.Running != nil {
		return state
	}
	var saved doctor.Report
	data, _ := sharedfile.Read(d.file()) // One that cannot be read is replaced by the next.
	if json.Unmarshal(data, &saved) == nil && (state.Latest == nil || saved.Time.After(state.Latest.Time)) {
		state.Latest = &saved
	}
	return state
}

func (d *Doctor) file() string { return filepath.Join(d.host.Profile.Data, "checkup.json") }

func (d *Doctor) steps(withModel bool) (steps []doctor.Step) {
	h := d.host
	if withModel {
		steps = append(steps, d.model().Step())
	}
	items, _ := d.keychain.(doctor.Items) // One that holds only Gander's key cannot be tried.
	shell := doctor.Shell{System: runtime.GOOS, Run: d.runCommand}
	return append(steps,
		doctor.Keychain{Items: items}.Step(),
		doctor.Sandbox{Shell: shell, Detect: h.Guard.Sandbox, Data: h.Profile.Data}.Step(),
		shell.Step(),
		doctor.Undo{Folder: h.Profile.Undo}.Step(),
		doctor.Bin{Data: h.Profile.Data}.Step(),
		doctor.Runtimes{Env: h.childEnv, NeededBy: d.neededBy, StartLlama: d.runner.Check}.Step(),
	)
}

func (d *Doctor) model() doctor.Model {
	h := d.host
	model, _, err := h.Defaults()
	if err == nil && model.Name == "" {
		err = chat.NewProblem("problem.noModel").Offer(chat.RemedyModel)
	}
	// Each run is a task of its own, so the limits for a task hold too.
	meter := h.Meter(ledger.Task{Chat: chat.NewID(), Seq: 1}, time.Now())
	booked := func(request provider.Request, send func() (chat.Reply, error)) (chat.Reply, error) {
		request.Purpose = chat.PurposeDoctor
		return meter(request, send)
	}
	open := func(ctx context.Context) (provider.Provider, error) {
		if err != nil {
			return nil, err
		}
		return h.Models.Provider(ctx, model, booked)
	}
	return doctor.Model{Name: model.Name, Sees: h.Models.Facts(model).Traits.Sees, Open: open}
}

// runCommand uses the shell tool itself, confined as for a chat in that folder.
func (d *Doctor) runCommand(ctx context.Context, command doctor.Command) (string, error) {
	tools := developer.New().Tools
	shell := tools[slices.IndexFunc(tools, func(shell tool.Tool) bool { return shell.Reach == tool.ReachSandbox })]
	arguments, err := json.Marshal(
		map[string]any{"command": command.Script, "read_only": command.ReadOnly, "timeout_secs": checkSeconds},
	)
	if err != nil {
		return "", err
	}
	call := tool.Invocation{
		Folder: command.Folder, Arguments: arguments, Fence: d.host.Guard.Fence(command.Folder, nil),
		Waited: func() bool { return false }, Progress: func(string) {},
	}
	call.Plan = shell.Plan(call.Fence, arguments)
	output, err := shell.Call(ctx, d.host.Guard.Confine(ctx, call, nil))
	return output.Text, err
}

func (d *Doctor) neededBy(wanted runtimes.Runtime) (names []string) {
	cards, _ := d.host.Extensions.Installed() // Settings that cannot be read name none.
	for _, card := range cards {
		line, err := cmdline.Parse(card.Command)
		if err != nil || !card.Enabled || card.Container != "" {
			continue
		}
		if needed, _ := runtimes.Providing(line.Program); needed == wanted {
			names = append(names, card.Name)
		}
	}
	return names
}
