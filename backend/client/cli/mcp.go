package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"gander/backend/builtin/developer"
	"gander/backend/extension"
	"gander/backend/extension/tool"
	"gander/backend/host"
)

func mcpCommand() *cobra.Command {
	var unconfined bool
	command := &cobra.Command{
		Use:       "mcp NAME",
		Short:     "Serve a built-in extension to another MCP host, on standard input and output",
		Example:   "  gander mcp developer",
		ValidArgs: []string{developer.Key},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
	}
	command.Flags().BoolVar(&unconfined, "unconfined", false,
		"reach beyond the current folder, with no sandbox, as inside a container")
	command.RunE = withHost(func(command *cobra.Command, h *host.Host) error {
		folder, err := os.Getwd()
		if err != nil {
			return err
		}
		ctx := command.Context()
		served := *h.ExtensionConfig.Builtin(command.Flags().Arg(0))
		served.Tools = slices.DeleteFunc(
			slices.Clone(served.Tools),
			func(tool tool.Tool) bool { return tool.Name == developer.TrashTool },
		)
		err = extension.Serve(&served, func(tool tool.Tool, call tool.Invocation) tool.Invocation {
			return confine(ctx, h, folder, unconfined, tool, call)
		}).Run(ctx, &mcp.StdioTransport{})
		if ctx.Err() != nil {
			return exit(exitStopped)
		}
		return err
	})
	return command
}

// confine keeps a call to the folder and to the allowed hosts, since there is nobody to ask for more.
func confine(
	ctx context.Context,
	h *host.Host,
	folder string,
	unconfined bool,
	tool tool.Tool,
	call tool.Invocation,
) tool.Invocation {
	call.Fence = h.Gate.Fence(folder, nil)
	if unconfined {
		call.Fence = call.Fence.With(nil, []string{filepath.VolumeName(folder) + string(filepath.Separator)})
	}
	call.Plan = tool.Plan(call.Fence, call.Arguments)
	call.Plan.Unconfined = unconfined
	call.Waited = func() bool { return false }
	return h.Gate.Confine(ctx, call, h.Gate.ReachUnasked)
}
