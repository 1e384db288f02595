package cli

import (
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"gander/backend/chat"
	"gander/backend/client/api"
	"gander/backend/client/webserver"
	"gander/backend/host"
	"gander/backend/platform/locale"
	"gander/backend/platform/profile"
)

func webCommand(assets fs.FS) *cobra.Command {
	var port int
	command := &cobra.Command{
		Use:   "web",
		Short: "Serve the interface to a browser on this computer",
		Args:  cobra.NoArgs,
		RunE: asProblems(func(command *cobra.Command) error {
			where, err := profile.Current()
			if err != nil {
				return err
			}
			server, err := webserver.Listen(command.Context(), port)
			if err != nil {
				return err
			}
			h := newHost(where, host.Window)
			defer h.Close()
			services := api.New(h, nil)
			h.Watch()
			fmt.Println(locale.Text(chat.NewPhrase("terminal.webReady", "url", server.URL())))
			return server.Serve(command.Context(), services, assets)
		}),
	}
	command.Flags().IntVar(&port, "port", 0, "the port to listen on (default: any free one)")
	return command
}
