//go:build unix

package extension

import (
	"context"
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func withUV(t *testing.T) *fixture {
	b := newFixture(t)
	testkit.UseUV(t, filepath.Join(b.Folder, "uv"))
	return b
}

func TestARealPythonServerRunsThroughUVX(t *testing.T) {
	b := withUV(t)
	b.add("Time", "uvx mcp-server-time")
	converted := use(
		t,
		b.tools(),
		"time__convert_time",
		"source_timezone",
		"UTC",
		"time",
		"12:00",
		"target_timezone",
		"Asia/Tokyo",
	)
	testkit.Contains(t, converted, "T21:00")
}

func TestInlinePythonRunsWithItsDependency(t *testing.T) {
	b := withUV(t)
	b.configure("words", settings.Extension{Type: "inline_python", Dependencies: []string{"inflection"}, Code: `
import inflection
from mcp.server.mcpserver import MCPServer

server = MCPServer("words")

@server.tool()
def plural(word: str) -> str:
    return inflection.pluralize(word)

server.run()
`})
	testkit.Equal(t, use(t, b.tools(), "words__plural", "word", "octopus"), "octopi")
	testkit.Contains(t, testkit.Read(t, b.profile, "audit.log"), "PyPI inflection", "PyPI mcp")

	b.configure("words", settings.Extension{Type: "inline_python", Code: "\nprint(1/0)"})
	testkit.Contains(t, b.tools().Failures[0].Detail, "line 2", "ZeroDivisionError")
}

func TestUVIsHeldToPythonsThatLibrariesSupportUnlessTheEntrySaysOtherwise(t *testing.T) {
	b := withUV(t)
	entry := settings.Extension{
		Type: "inline_python",
		Code: "import os\nraise SystemExit('asked for ' + os.environ['UV_PYTHON'])",
	}
	b.configure("which", entry)
	testkit.Contains(t, b.tools().Failures[0].Detail, "asked for >=3.10,<3.14")

	entry.Envs = map[string]string{"UV_PYTHON": ">=3.9"}
	b.configure("which", entry)
	testkit.Contains(t, b.tools().Failures[0].Detail, "asked for >=3.9")
}

func TestAFormWithPydanticsOptionalFieldIsShown(t *testing.T) {
	b := withUV(t)
	b.configure("old", settings.Extension{Type: "inline_python", Dependencies: []string{"mcp<2"}, Code: `
from mcp.server.fastmcp import Context, FastMCP
from pydantic import BaseModel

server = FastMCP("old")

class Booking(BaseModel):
    guests: int | None = None
    note: str | None = None

@server.tool()
async def book(ctx: Context) -> str:
    return repr((await ctx.elicit("How many?", Booking)).data)

server.run()
`})
	output, err := b.tools().Lookup("old__book").Call(t.Context(), tool.Invocation{
		CallID: "call", Arguments: testkit.Arguments(), Progress: func(string) {},
		Ask: func(_ context.Context, request chat.Request) (chat.Answer, error) {
			testkit.Equal(t, request.Elicitation.Inputs[0].Kind, chat.InputInteger)
			return chat.Answer{Choice: chat.ChoiceYes, Values: map[string][]string{"guests": {"4"}}}, nil
		},
	})
	testkit.OK(t, err)
	testkit.Equal(t, output.Text, "Booking(guests=4, note=None)")
}
