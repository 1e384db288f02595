package cli

import (
	"os"

	"github.com/spf13/cobra"

	"gander/backend/agent/acpclient"
	"gander/backend/chat"
	"gander/backend/client/acpserver"
	"gander/backend/host"
	"gander/backend/platform/profile"
)

func acpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "acp",
		Short: "Work as an editor's agent, over the Agent Client Protocol on standard input and output",
		Args:  cobra.NoArgs,
		RunE: asProblems(func(command *cobra.Command) error {
			where, err := profile.Current()
			if err != nil {
				return err
			}
			if os.Getenv(acpclient.DriverVariable) == where.Undo {
				// Gander would be its own agent, and wait for ever for the folder that its driver holds.
				return chat.NewProblem("problem.agentItself")
			}
			h := newHost(where, host.Terminal)
			defer h.Close()
			acpserver.Serve(command.Context(), h, os.Stdin, os.Stdout)
			return nil
		}),
	}
}
