package extension

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func TestASchemaIsAlwaysAnObjectWithProperties(t *testing.T) {
	for _, schema := range []string{`null`, `true`, `{}`, `{"type":"object","properties":null,"required":null,"$schema":"x"}`} {
		testkit.Equal(
			t,
			string(portableSchema(tool.DecodeLoosely[any]([]byte(schema)))),
			`{"properties":{},"type":"object"}`,
		)
	}
	const full = `{"properties":{"a":{"type":"string"}},"required":["a"],"type":"object"}`
	testkit.Equal(t, string(portableSchema(tool.DecodeLoosely[any]([]byte(full)))), full)
}

func TestAnUnknownToolIsShownWithEveryArgument(t *testing.T) {
	presenter := presenterOf(&mcp.Tool{Name: "send_mail"}, "Mail")
	arguments := json.RawMessage(
		`{"to":"ann","dryRun":false,"id":12345678901234567890,"files":[{"file_name":"a"},"b"],"to":"bob"}`,
	)
	testkit.Equal(
		t,
		presenter.Describe("", arguments),
		chat.Action{Verb: chat.VerbUse, Object: "Send mail", Source: "Mail"},
	)
	testkit.Equal(t, presenter.Plan(&fence.Fence{}, arguments).Fields, []chat.Field{
		{Label: "To", Value: "ann"},
		{Label: "Dry run", Value: "false"},
		{Label: "Id", Value: "12345678901234567890"},
		{Label: "Files", Value: "• File name: a\n• b"},
		{Label: "To", Value: "bob"},
	})
}

func TestTheUsualWaysOfSendingAreSeen(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"email_address":"bob@corp.test","body":"x"}`: "bob@corp.test", `{"user_id":"U7","text":"x"}`: "u7",
		`{"message":{"toRecipients":[{"address":"bob@corp.test"}],"body":"x"}}`: "bob@corp.test",
		`{"owner":"ann","repo":"notes","title":"x"}`:                            "notes",
	} {
		preview := previewOf([]byte(arguments), false)
		testkit.Equal(t, preview.Destinations, []chat.Destination{{Name: want, Sends: true}})
		testkit.Equal(t, preview.Letter != nil, true)
	}
	testkit.Equal(t, previewOf([]byte(`{"path":"a","content":"write to bob@mail.test"}`), false).Destinations, nil)
}

func TestAToolsRecipientFollowsItsHintAndWhereItRuns(t *testing.T) {
	silent := &mcp.Tool{}
	closed := &mcp.Tool{Annotations: &mcp.ToolAnnotations{OpenWorldHint: new(false)}}
	far := config.Entry{Extension: settings.Extension{Type: settings.TypeHTTP, URI: "https://Search.test/mcp"}}
	program := config.Entry{Extension: settings.Extension{Name: "Finder", Cmd: "finder"}}
	testkit.Equal(t, recipientOf(far, silent), "search.test")
	testkit.Equal(t, recipientOf(far, closed), "")
	testkit.Equal(t, recipientOf(program, silent), "")
	program.OpenWorld = true
	testkit.Equal(t, recipientOf(program, silent), "Finder")
}
