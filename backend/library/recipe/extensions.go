package recipe

import (
	"encoding/json"
	"strings"

	"gander/backend/platform/settings"
)

// extensionFields are the fields that goose knows. Gander's own, such as sha256,
// record what the user agreed to, which a recipe cannot say.
const extensionFields = `type name description cmd args cwd uri headers socket client_id client_secret_key scopes code
	dependencies tools instructions available_tools env envs env_keys timeout`

func decodeExtensions(list field) []settings.Extension {
	if !list.given() {
		return nil
	}
	extensions := []settings.Extension{}
	for _, f := range list.list() {
		if f.has(extensionFields) {
			extensions = append(extensions, decodeExtension(f))
		}
	}
	return extensions
}

func decodeExtension(f field) settings.Extension {
	expands := f.get("env").given() || f.get("envs").given() || f.get("env_keys").given()
	// In these fields "$NAME" is replaced later on, and a value must not fetch a secret that way.
	expanded := func(f field) string {
		for _, one := range f.placeholders.each(f.raw()) {
			if expands && !f.shown && !one.harmless && strings.Contains(one.text, "$") {
				f.fault("%s cannot hold a $ here, as it would be read as a variable", one.source)
			}
		}
		return f.text()
	}
	e := settings.Extension{
		Enabled:         true,
		Type:            f.need("type").choice("stdio streamable_http sse builtin platform frontend inline_python"),
		Name:            f.need("name").fixed(),
		Description:     f.get("description").text(),
		Cmd:             f.get("cmd").fixed(),
		Cwd:             expanded(f.get("cwd")),
		URI:             expanded(f.get("uri")),
		Headers:         f.get("headers").table(expanded),
		Socket:          f.get("socket").fixed(),
		ClientID:        expanded(f.get("client_id")),
		ClientSecretKey: f.get("client_secret_key").fixed(),
		Scopes:          f.get("scopes").texts(field.text),
		Code:            f.get("code").fixed(),
		Dependencies:    f.get("dependencies").texts(field.fixed),
		Instructions:    f.get("instructions").text(),
		AvailableTools:  f.get("available_tools").texts(field.text),
		Env:             f.get("env").table(field.text),
		Envs:            f.get("envs").table(field.text),
		EnvKeys:         f.get("env_keys").texts(field.fixed),
		Timeout:         f.get("timeout").count(0),
		Args:            decodeArguments(f),
	}
	if tools := f.get("tools"); tools.list() != nil && json.Unmarshal([]byte(tools.json()), &e.Tools) != nil {
		tools.fault("must list tools as MCP does, each with a name and an inputSchema")
	}
	switch e.Type {
	case settings.TypeStdio:
		f.need("cmd")
		f.need("args")
	case settings.TypeHTTP, settings.TypeSSE:
		f.need("uri")
	case settings.TypeFrontend:
		f.need("tools")
	case settings.TypePython:
		f.need("code")
	}
	return e
}

func decodeArguments(extension field) []string {
	args := extension.get("args")
	words := []string{extension.get("cmd").raw()}
	if len(args.list()) > maxArguments {
		args.fault("there may be %d arguments", maxArguments)
		return nil
	}
	return args.texts(func(f field) string {
		for token, one := range f.placeholders.each(f.raw()) {
			if one.harmless {
				continue
			}
			if runs(words, f.placeholders) {
				f.fault("%s cannot be used here, as its value would choose what runs", one.source)
			} else if !f.shown && isOption(words, f.raw(), token, f.placeholders) {
				f.fault("%s cannot begin with a dash, as it would be taken for an option", one.source)
			}
			// The first value decides for the whole argument.
			break
		}
		words = append(words, f.raw())
		return f.text()
	})
}
