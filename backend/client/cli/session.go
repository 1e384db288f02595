package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"
	"golang.org/x/term"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/host"
	"gander/backend/platform/disk"
)

func sessionCommand() *cobra.Command {
	return commandGroup("session", "List and export chats", sessionListCommand(), sessionExportCommand())
}

func sessionListCommand() *cobra.Command {
	var format, folder string
	var ascending bool
	var limit uint
	command := &cobra.Command{
		Use:   "list",
		Short: "List the chats, the latest first",
		Args:  cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) (err error) {
			if err := checkFormat(format); err != nil {
				return err
			}
			if folder != "" {
				folder, err = filepath.Abs(folder)
			}
			return err
		},
		RunE: withHost(func(_ *cobra.Command, h *host.Host) error {
			chats, err := h.ChatList.All()
			if err != nil {
				return err
			}
			chats = slices.DeleteFunc(chats, func(one chat.Summary) bool {
				isElsewhere := folder != "" && !disk.Within(disk.Real(one.Folder), disk.Real(folder))
				return one.Parent != "" || isElsewhere
			})
			slices.SortStableFunc(chats, func(a, b chat.Summary) int { return b.Updated.Compare(a.Updated) })
			if ascending {
				slices.Reverse(chats)
			}
			if limit > 0 {
				chats = chats[:min(limit, uint(len(chats)))]
			}
			printSessions(h, chats, format)
			return nil
		}),
	}
	flags := command.Flags()
	flags.StringVarP(&format, "format", "f", "text", "text or json")
	flags.BoolVar(&ascending, "ascending", false, "the oldest first")
	flags.StringVarP(&folder, "working_dir", "w", "", "only those in this `folder`, or below it")
	flags.UintVarP(&limit, "limit", "l", 0, "at most so many")
	return command
}

// A listedSession has no count if its chat cannot be opened, such as while another process works on it.
type listedSession struct {
	export.GooseSession
	MessageCount *int `json:"message_count"`
}

func printSessions(h *host.Host, chats []chat.Summary, format string) {
	if format == "text" {
		for _, one := range chats {
			columns := []string{one.ID, one.Updated.Local().Format(time.DateTime), one.Title, one.Folder}
			fmt.Println(printable(strings.Join(columns, "\t")))
		}
		return
	}
	sessions := []listedSession{}
	for _, one := range chats {
		session := listedSession{GooseSession: export.ToGooseSession(one)}
		if view, err := h.Chats.View(one.ID); err == nil {
			session.MessageCount = new(export.GooseMessageCount(view))
		}
		sessions = append(sessions, session)
	}
	printJSON(sessions)
}

func exportFormat(name string) export.Format {
	return map[string]export.Format{
		"markdown": export.FormatMarkdown,
		"html":     export.FormatHTML,
		"json":     export.FormatGoose,
		"yaml":     export.FormatGoose,
		"gander":   export.FormatJSON,
		"jsonl":    export.FormatCalls,
	}[name]
}

func sessionExportCommand() *cobra.Command {
	var name, id, format, output string
	command := &cobra.Command{
		Use:   "export",
		Short: "Write a chat to standard output or a file, without your keys",
		Args:  cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if exportFormat(format) == "" {
				return fmt.Errorf("--format is markdown, html, json, yaml, gander or jsonl, not %q", format)
			}
			return nil
		},
		RunE: withHost(func(command *cobra.Command, h *host.Host) error {
			summary, err := findChat(h, cmp.Or(id, name))
			if err != nil {
				return err
			}
			file, err := h.Copier.Export(summary.ID, exportFormat(format))
			if file.Unreadable != nil {
				problem := chat.NewProblem("problem.keysUnreadable", "names", strings.Join(file.Unreadable, ", "))
				command.PrintErrln(explain(problem))
			}
			data := file.Data
			if err == nil && format == "yaml" {
				data, err = asYAML(data)
			}
			if err != nil {
				return err
			}
			return writeExport(output, data)
		}),
	}
	flags := command.Flags()
	flags.StringVarP(&name, "name", "n", "", "the chat's name or id; the latest chat if absent")
	flags.StringVar(&id, "session-id", "", "the chat's `id`")
	flags.StringVar(&format, "format", "markdown",
		"markdown, html, json or yaml as goose writes them, gander, or jsonl for the tool calls")
	flags.StringVarP(&output, "output", "o", "", "the `file` to write")
	command.MarkFlagsMutuallyExclusive("name", "session-id")
	return command
}

// writeExport writes to the file at path, or to standard output if path is empty.
func writeExport(path string, data []byte) error {
	if path != "" {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return chat.NewProblem("problem.notSaved", "path", path).Because(errors.Unwrap(err))
		}
		return nil
	}
	if term.IsTerminal(int(os.Stdout.Fd())) {
		data = []byte(printable(string(data)))
	}
	_, err := os.Stdout.Write(data)
	return err
}

// asYAML rewrites JSON, which the YAML parser reads as it is.
func asYAML(data []byte) ([]byte, error) {
	var value any
	if err := yaml.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	return yaml.Marshal(value)
}
