package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/host/importer"
	"gander/backend/platform/locale"
)

func importCommand() *cobra.Command {
	var options importer.ImportOptions
	command := &cobra.Command{
		Use:   "import goose|transcripts|FILE",
		Short: "Bring over goose's settings and chats, the chats of Claude Code, Codex and Pi, or one chat from a file",
		Args:  cobra.ExactArgs(1),
		PreRunE: func(_ *cobra.Command, args []string) error {
			if options.WithSecrets && args[0] != "goose" {
				return errors.New(`--secrets goes with "gander import goose"`)
			}
			return nil
		},
		RunE: withHost(func(command *cobra.Command, h *host.Host) error {
			report, err := importFrom(command.Context(), h, command.Flags().Arg(0), options)
			if err == nil || report.Items != nil {
				printReport(report, options.DryRun)
			}
			return err
		}),
	}
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would be brought over, and change nothing")
	command.Flags().BoolVar(&options.WithSecrets, "secrets", false, "copy goose's keys too")
	return command
}

func importFrom(
	ctx context.Context,
	h *host.Host,
	source string,
	options importer.ImportOptions,
) (importer.ImportReport, error) {
	switch source {
	case "goose":
		return h.Importer.GooseProfile(ctx, options)
	case "transcripts":
		return h.Importer.Transcripts(ctx, options)
	}
	imported, err := h.Importer.File(ctx, source, options.DryRun)
	if err != nil {
		return importer.ImportReport{}, err
	}
	return importer.ImportReport{
		Items:   []importer.ImportItem{{Kind: importer.KindChat, Name: imported.Chat.Title, Known: imported.Known}},
		Unknown: imported.Unknown,
	}, nil
}

func printReport(report importer.ImportReport, dryRun bool) {
	counts := map[string]int{}
	withheld := false
	for _, item := range report.Items {
		mark := "+"
		why := ""
		if item.Skipped != nil {
			mark = "!"
			why = "\n    " + strings.ReplaceAll(explain(item.Skipped), "\n", "\n    ")
			withheld = withheld || chat.IsProblem(item.Skipped, "problem.moveNoConsent")
		} else if item.Known {
			mark = "="
		}
		counts[mark]++
		fmt.Printf("%s %-10s  %s%s\n", mark, item.Kind, printable(item.Name), why)
	}
	key := "terminal.moved"
	if dryRun {
		key = "terminal.wouldMove"
	}
	totals := chat.NewPhrase(key,
		"added", strconv.Itoa(counts["+"]),
		"known", strconv.Itoa(counts["="]),
		"skipped", strconv.Itoa(counts["!"]))
	fmt.Println(locale.Text(totals))
	if report.Unknown > 0 {
		fmt.Println(locale.Text(chat.NewPhrase("dialog.unknownRecords", "number", strconv.Itoa(report.Unknown))))
	}
	if withheld {
		fmt.Println(locale.Text(chat.NewPhrase("terminal.moveSecrets")))
	}
}
