package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"gander/backend/chat"
	"gander/backend/host"
	"gander/backend/platform/locale"
)

func undoCommand() *cobra.Command {
	var all bool
	command := restoringCommand(
		"undo",
		"Undo the last turn of a chat that changed files",
		func(ctx context.Context, h *host.Host, id string) (chat.Undo, error) {
			return h.Changes.UndoLatest(ctx, id, all)
		},
	)
	command.Flags().BoolVar(&all, "all", false, "also undo the changes that may be your own")
	return command
}

func redoCommand() *cobra.Command {
	return restoringCommand(
		"redo",
		"Make again the changes of the turn that was undone last",
		func(ctx context.Context, h *host.Host, id string) (chat.Undo, error) {
			return h.Changes.RedoLatest(ctx, id)
		},
	)
}

// restoringCommand returns what the commands undo and redo have in common.
func restoringCommand(
	use, short string,
	restore func(ctx context.Context, h *host.Host, id string) (chat.Undo, error),
) *cobra.Command {
	var name string
	command := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: withHost(func(command *cobra.Command, h *host.Host) error {
			summary, err := findChat(h, name)
			if err != nil {
				return err
			}
			done, err := restore(command.Context(), h, summary.ID)
			if err != nil {
				return err
			}
			return printRestored(done)
		}),
	}
	command.Flags().StringVarP(&name, "name", "n", "", "the chat's name or id; the latest chat if absent")
	return command
}

// printRestored fails if a change of the task's could not be undone or redone.
func printRestored(done chat.Undo) (err error) {
	say := func(phrase chat.Phrase) { fmt.Println(printable(locale.Text(phrase))) }
	if done.Redo {
		say(chat.NewPhrase("terminal.redone", "number", strconv.Itoa(done.Count)))
	} else {
		say(chat.NewPhrase("terminal.undone", "number", strconv.Itoa(done.Count)))
	}
	if done.Along > 0 {
		say(chat.NewPhrase("terminal.along", "number", strconv.Itoa(done.Along)))
	}
	for _, exception := range done.Exceptions {
		say(chat.NewPhrase("hindrance."+string(exception.Why), "path", exception.Path, "other", exception.Other))
		if exception.Why != chat.HindranceBeside && exception.Why != chat.HindranceYours {
			err = exit(exitUnfinished)
		}
	}
	isUsersOwn := func(exception chat.Exception) bool { return exception.Why == chat.HindranceYours }
	if slices.ContainsFunc(done.Exceptions, isUsersOwn) {
		say(chat.NewPhrase("terminal.spared"))
	}
	return err
}
