package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/platform/disk"
	"gander/backend/platform/locale"
	"gander/backend/platform/profile"
	"gander/backend/platform/text"
)

// runFlags have goose's names and meanings.
// The help texts in [runFlags.register] say what each is for.
type runFlags struct {
	// These give the request.
	text, file, system string
	interactive        bool

	// These concern a recipe.
	recipe             string
	params, subRecipes []string
	explain, render    bool

	// These choose the chat and its model.
	name              string
	resume, noSession bool
	provider, model   string

	// These choose the extensions.
	extensions, addresses, builtins []string
	container                       string
	noProfile                       bool

	// These limit the task.
	maxTurns, maxRepeats int

	// These shape the output.
	format       string
	quiet, debug bool
}

func runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:     "run",
		Short:   "Do one task in the current folder",
		Example: `  gander run -t "List the five largest files here"`,
		Args:    cobra.NoArgs,
		PreRunE: func(command *cobra.Command, _ []string) error { return f.check(command.Flags().Changed("max-turns")) },
		RunE:    asProblems(func(command *cobra.Command) error { return f.run(command.Context()) }),
	}
	f.register(command)
	return command
}

// register adds the flags to the command.
func (f *runFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&f.text, "text", "t", "", "the request")
	flags.StringVarP(&f.file, "instructions", "i", "", "a `file` that holds the request, or - for standard input")
	flags.StringVar(&f.recipe, "recipe", "", "the `name` or file of a recipe to run")
	flags.StringArrayVar(&f.params, "params", nil, "a `key=value` for the recipe")
	flags.StringArrayVar(&f.subRecipes, "sub-recipe", nil, "the `file` of a further recipe that it may delegate to")
	flags.BoolVar(&f.explain, "explain", false, "describe the recipe, and run nothing")
	flags.BoolVar(&f.render, "render-recipe", false, "print the recipe with its values filled in, and run nothing")
	flags.StringVar(&f.system, "system", "", "further instructions for the system prompt")
	flags.StringVarP(&f.name, "name", "n", "", "the chat's name")
	flags.BoolVarP(&f.resume, "resume", "r", false, "go on with the chat of that name, or with the latest")
	flags.BoolVar(&f.noSession, "no-session", false, "keep no chat")
	flags.StringVar(&f.provider, "provider", "", "the provider, in place of GANDER_PROVIDER and the settings")
	flags.StringVar(&f.model, "model", "", "the model, in place of GANDER_MODEL and the settings")
	flags.StringArrayVar(&f.extensions, "with-extension", nil,
		"add an extension to the chat: \"[name:]VAR=value `command` args\"")
	flags.StringArrayVar(&f.addresses, "with-streamable-http-extension", nil,
		"add a remote extension to the chat: \"`URL` [timeout=SECONDS]\"")
	flags.StringSliceVar(&f.builtins, "with-builtin", nil,
		"switch on built-in extensions for the chat, by their `names` with commas between")
	flags.BoolVar(&f.noProfile, "no-profile", false, "use no extensions but those that the flags name")
	flags.BoolVarP(&f.interactive, "interactive", "s", false,
		"then read further messages, one a line, until an empty one")
	flags.BoolVar(&f.debug, "debug", false, "print each call's arguments and result")
	flags.IntVar(&f.maxRepeats, "max-tool-repetitions", 0,
		"how often the same calls may bring the same results before the task pauses; 5 unless given")
	flags.StringVar(&f.container, "container", "",
		"run the chat's extensions in the Docker or Podman container with this `ID`")
	flags.IntVar(&f.maxTurns, "max-turns", 0, "how often the model may be asked; 1000 unless this or a recipe says")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print only the model's words")
	flags.StringVar(&f.format, "output-format", "text", "text, json or stream-json")
	command.MarkFlagsOneRequired("text", "instructions", "recipe")
	command.MarkFlagsMutuallyExclusive("text", "instructions", "recipe")
	command.MarkFlagsMutuallyExclusive("recipe", "resume")
	command.MarkFlagsMutuallyExclusive("no-session", "resume")
	command.MarkFlagsMutuallyExclusive("no-session", "name")
	command.MarkFlagsMutuallyExclusive("no-profile", "resume")
}

func (f *runFlags) check(hasMaxTurns bool) error {
	if !slices.Contains([]string{"text", "json", "stream-json"}, f.format) {
		return fmt.Errorf("--output-format is text, json or stream-json, not %q", f.format)
	}
	if f.recipe == "" && (f.explain || f.render || f.params != nil || f.subRecipes != nil) {
		return errors.New("--params, --sub-recipe, --explain and --render-recipe go with --recipe")
	}
	if i := slices.IndexFunc(f.params, func(pair string) bool { return !strings.Contains(pair, "=") }); i >= 0 {
		return fmt.Errorf("--params takes key=value, not %q", f.params[i])
	}
	if f.interactive && (f.file == "-" || f.format != "text") {
		return errors.New("--interactive needs standard input for itself, and prints text")
	}
	if f.maxRepeats < 0 || f.maxRepeats > 1000 {
		return errors.New("--max-tool-repetitions is from 1 to 1000")
	}
	if hasMaxTurns && f.maxTurns < 1 {
		return errors.New("--max-turns must be 1 or more")
	}
	return nil
}

func (f *runFlags) run(ctx context.Context) error {
	if f.explain || f.render {
		return f.showRecipe()
	}
	out := newOutput(f.format, f.quiet, f.debug)
	end, err := f.runTask(ctx, out)
	if err != nil {
		end = chat.End{Reason: chat.ReasonFailed, Problem: chat.AsProblem(err)}
	}
	out.finish(end)

	switch end.Reason {
	case chat.ReasonDone:
		return nil
	case chat.ReasonFailed:
		return end.Problem
	case chat.ReasonStopped:
		return exit(exitStopped)
	case chat.ReasonSpendLimit:
		fmt.Fprintln(os.Stderr, explain(end.Problem))
		return exit(exitUnfinished)
	default:
		fmt.Fprintln(os.Stderr, locale.Text(chat.NewPhrase("end."+string(end.Reason))))
		return exit(exitUnfinished)
	}
}

// runTask runs the task to its end. When it returns, no process of the task is left.
func (f *runFlags) runTask(ctx context.Context, out output) (chat.End, error) {
	prompt, err := f.prompt(ctx)
	if err != nil {
		return chat.End{}, err
	}
	where, err := profile.Current()
	if err != nil {
		return chat.End{}, err
	}
	// The store for undoing stays the real one, so a deleted file that the bin does not take outlasts the run.
	if f.noSession {
		where.Data, err = os.MkdirTemp("", "gander-")
		if err != nil {
			return chat.End{}, err
		}
		defer os.RemoveAll(where.Data)
	}
	audience := host.Nobody
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		audience = host.Terminal
	}
	h := newHost(where, audience)
	defer h.Close()

	// An unreadable file has no faults to list, and the task reports it.
	current, _ := h.Settings.Read()
	for _, fault := range current.Faults {
		fmt.Fprintln(os.Stderr, explain(fault))
	}

	ended := make(chan chat.End, 1)
	id := ""
	terminal := newTerminal(h.Router.Answer)
	defer terminal.restore()
	terminal.keepsNoChat = f.noSession
	h.Events.Listen(func(event chat.Event) {
		switch {
		case event.Asked != nil:
			go terminal.ask(*event.Asked)
		case id != "" && event.ChatID != id:
			// The event is a sub-task's or a schedule's.
		case event.Entry != nil && event.Entry.Changed != nil && f.noSession:
			// Without a chat there is nothing to undo from, so changes are not offered for that.
		case event.Entry != nil && event.Entry.End != nil && event.Entry.End.Reason != chat.ReasonInterrupted:
			ended <- *event.Entry.End
		default:
			out.take(event)
		}
	})

	summary, err := f.chat(h)
	id = summary.ID
	if err != nil {
		return chat.End{}, err
	}
	err = f.begin(ctx, h, summary, f.message(prompt))
	if f.noSession || err != nil && !f.resume {
		// If forgetting fails, at worst a secret stays, and deleted files reach the bin later.
		defer func() { _ = h.Trash.Forget(id) }()
	}
	if err != nil {
		return chat.End{}, err
	}
	defer context.AfterFunc(ctx, func() { h.Chats.Stop(id) })()
	end := <-ended
	for f.interactive && end.Reason == chat.ReasonDone {
		prompt = terminal.nextMessage(ctx)
		if prompt == "" {
			break
		}
		if err := h.Tasks.Send(id, f.message(prompt)); err != nil {
			return chat.End{}, err
		}
		end = <-ended
	}
	return end, nil
}

func (f *runFlags) message(prompt string) tasks.UserMessage {
	return tasks.UserMessage{Prompt: prompt, MaxTurns: f.maxTurns, MaxRepeats: f.maxRepeats}
}

// chat returns the chat to resume, or else the id and the folder of a new one.
func (f *runFlags) chat(h *host.Host) (chat.Summary, error) {
	folder, err := os.Getwd()
	if err != nil || !f.resume {
		return chat.Summary{ID: chat.NewID(), Folder: folder}, err
	}
	summary, err := findChat(h, f.name)
	if err == nil && disk.Real(folder) != disk.Real(summary.Folder) && !f.quiet {
		fmt.Fprintln(os.Stderr, printable(locale.Text(chat.NewPhrase("terminal.otherFolder", "path", summary.Folder))))
	}
	return summary, err
}

// begin starts or resumes the chat.
func (f *runFlags) begin(ctx context.Context, h *host.Host, summary chat.Summary, message tasks.UserMessage) error {
	model, mode, err := session.Overrides()
	if err != nil {
		return err
	}
	summary.Container = cmp.Or(f.container, summary.Container)
	setup := session.ChatOptions{
		ID:           summary.ID,
		Name:         f.name,
		Folder:       summary.Folder,
		Model:        model,
		Mode:         mode,
		Instructions: f.system,
		Container:    f.container,
	}
	message.Literal = f.recipe != ""
	if message.Literal {
		message.Prompt, err = f.applyRecipe(h, &setup)
		if err != nil {
			return err
		}
	}
	setup.Model = setup.Model.With(chat.Model{Provider: strings.ToLower(f.provider), Name: f.model})
	if err := f.addExtensions(ctx, h, summary, &setup); err != nil {
		return err
	}

	if !f.resume {
		_, err := h.Tasks.Start(setup, message)
		return err
	}
	change := chat.SettingsChange{Model: new(summary.Model.With(setup.Model)), Mode: mode}
	if err := h.ChatEditor.Change(summary.ID, change); err != nil {
		return err
	}
	if err := h.ChatExtensions.Apply(summary.ID, setup); err != nil {
		return err
	}
	return h.Tasks.Send(summary.ID, message)
}

// findChat returns the latest chat with this name or id, or the latest of all.
func findChat(h *host.Host, name string) (chat.Summary, error) {
	summaries, err := h.ChatList.All()
	if err != nil {
		return chat.Summary{}, err
	}
	for _, summary := range summaries {
		if summary.Parent == "" && (name == "" || name == summary.Title || name == summary.ID) {
			return summary, nil
		}
	}
	if name == "" {
		return chat.Summary{}, chat.NewProblem("problem.noChats")
	}
	return chat.Summary{}, chat.NewProblem("problem.noSuchChat", "name", name)
}

// prompt reads the request from the flag, a file or standard input.
func (f *runFlags) prompt(ctx context.Context) (string, error) {
	if f.file == "" {
		return f.text, nil
	}
	problem := chat.NewProblem("problem.instructions", "path", f.file)
	file := os.Stdin
	if f.file != "-" {
		var err error
		file, err = os.Open(f.file)
		if err != nil {
			return "", problem.Because(err)
		}
		defer file.Close()
	}
	// Reading a terminal cannot be cancelled, and nothing has been started yet.
	defer context.AfterFunc(ctx, func() { os.Exit(exitStopped) })()

	decoded := transform.NewReader(file, unicode.BOMOverride(encoding.Nop.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, tasks.MaxPromptBytes+1))
	if len(data) > tasks.MaxPromptBytes {
		// The host refuses a request that is too long, and names the limit.
		return string(data), nil
	}
	if err != nil {
		return "", problem.Because(err)
	}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return "", problem.Because(errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark"))
	}
	return strings.TrimSpace(text.UnixLines(string(data))), nil
}
