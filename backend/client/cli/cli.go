// Package cli is the command line: a second client of the same host as the window.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/platform/locale"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
)

// The exit codes, besides 0.
const (
	exitFailed     = 1
	exitUsage      = 2
	exitUnfinished = 3
	exitStopped    = 130
)

// An exit ends the program with a code, once its message has been printed.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// Main runs the command in os.Args, and returns the exit code. assets is the built interface.
func Main(assets fs.FS) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Dying when a pipe such as "| head" closes would leave child processes behind.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := &cobra.Command{
		Use:           "gander",
		Short:         "Gander is an AI agent that shows what it will do before it does it.",
		Version:       profile.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		runCommand(),
		undoCommand(),
		redoCommand(),
		sessionCommand(),
		importCommand(),
		recipeCommand(),
		doctorCommand(),
		mcpCommand(),
		acpCommand(),
		webCommand(assets),
	)

	command, err := root.ExecuteContextC(ctx)
	if code, ok := errors.AsType[exit](err); ok || err == nil {
		return int(code)
	}
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		fmt.Fprintln(os.Stderr, explain(problem))
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "%v\nSee \"%s --help\".\n", err, command.CommandPath())
	return exitUsage
}

// asProblems makes every error of a command's own work a problem, which sets it apart from a mistake in its flags.
func asProblems(run func(*cobra.Command) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		err := run(command)
		if _, ok := errors.AsType[exit](err); ok || err == nil {
			return err
		}
		return chat.AsProblem(err)
	}
}

func explain(problem *chat.Problem) string { return printable(locale.Explain(problem)) }

func newHost(where profile.Profile, audience host.Audience) *host.Host {
	h := host.New(host.Options{Profile: where, Keychain: secret.SystemKeychain{}, Audience: audience})
	h.KeepLog()
	// An unreadable file yields the defaults, and whatever needs the settings reports it.
	current, _ := h.Settings.Read()
	locale.Speak(current.Language)
	return h
}

// commandGroup returns a command that only holds others, and prints its help when it is run by itself.
func commandGroup(use, short string, members ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	group.AddCommand(members...)
	return group
}

// checkFormat refuses a --format other than the two that most commands offer.
func checkFormat(format string) error {
	if format != "text" && format != "json" {
		return fmt.Errorf("--format is text or json, not %q", format)
	}
	return nil
}

// withHost runs a command on a host that has nobody to ask, and closes the host afterwards.
func withHost(run func(*cobra.Command, *host.Host) error) func(*cobra.Command, []string) error {
	return asProblems(func(command *cobra.Command) error {
		where, err := profile.Current()
		if err != nil {
			return err
		}
		h := newHost(where, host.Nobody)
		defer func() {
			h.Close()
			if unsaved := h.Secrets.Waiting(); unsaved != nil {
				problem := chat.NewProblem("problem.keysNotSaved", "names", strings.Join(unsaved, ", "))
				command.PrintErrln(explain(problem))
			}
		}()
		return run(command, h)
	})
}
