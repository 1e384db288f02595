//go:build unix

package cli

import (
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

func TestAnotherHostsCommandLosesNoFileInTheTempFolder(t *testing.T) {
	if found := sandbox.Detect(); found.Kind == sandbox.None {
		testkit.Missing(t, "a sandbox: %s", found.Why)
	}
	u := newUser(t)
	testkit.Write(t, u.folder, "a.txt", "the only copy")
	server := u.command("mcp", "developer")
	server.Stdin, server.Stdout = nil, nil
	session, err := mcp.NewClient(&mcp.Implementation{Name: "other"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: server.Cmd}, nil)
	testkit.OK(t, err)
	arguments := testkit.Arguments("command", `mv a.txt "$TMPDIR"; echo new > "$TMPDIR/scrap"`)
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "shell", Arguments: arguments})
	testkit.OK(t, errors.Join(err, session.Close()))
	testkit.Contains(t, result.Content[0].(*mcp.TextContent).Text, "Rescued files/a.txt")
	testkit.Equal(t, testkit.Names(u.folder, "Rescued files"), []string{"a.txt"})
	testkit.Equal(t, testkit.Read(t, u.folder, "Rescued files/a.txt"), "the only copy")
}
