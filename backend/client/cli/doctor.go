package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/doctor"
	"gander/backend/platform/locale"
)

func doctorCommand() *cobra.Command {
	var format string
	var noModel bool
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Try the model, the keychain, the sandbox, the shell, undo, the bin and the runtimes, and say what works",
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error { return checkFormat(format) },
		RunE: withHost(func(command *cobra.Command, h *host.Host) error {
			report := h.Doctor.Run(command.Context(), !noModel, showProgress)
			if err := printFindings(report, format); err != nil {
				return err
			}
			return exitOf(report)
		}),
	}
	command.Flags().StringVarP(&format, "format", "f", "text", "text or json")
	command.Flags().BoolVar(&noModel, "no-model", false, "leave out the model, so that nothing is sent or paid for")
	return command
}

func showProgress(progress doctor.Progress) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintln(os.Stderr, locale.Text(progress.Doing))
	}
}

func printFindings(report doctor.Report, format string) error {
	if format == "json" {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	marks := map[doctor.Status]string{
		doctor.StatusWorks:   "✓",
		doctor.StatusNote:    "·",
		doctor.StatusSkipped: "–",
		doctor.StatusFailed:  "✗",
	}
	for _, finding := range report.Findings {
		line := &chat.Problem{Phrase: finding.Phrase}
		if finding.Status != doctor.StatusWorks {
			line.Detail = finding.Detail
		}
		fmt.Println(marks[finding.Status], explain(line))
	}
	if report.Stopped {
		fmt.Println(locale.Text(chat.NewPhrase("doctor.stopped")))
	}
	return nil
}

func exitOf(report doctor.Report) error {
	switch {
	case report.Stopped:
		return exit(exitStopped)
	case report.HasFailure():
		return exit(exitFailed)
	case report.ReachedLimit():
		return exit(exitUnfinished)
	default:
		return nil
	}
}
