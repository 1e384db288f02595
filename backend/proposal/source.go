package proposal

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/settings"
)

// A source is an extension in the words that most hosts use.
type source struct {
	Command, URL, ServerURL, Cwd string
	Args                         []string
	Env, Headers                 map[string]scalar

	ClientID, ClientSecretKey string
	Scopes                    []string
	CallbackPort              int

	allSecret bool // whatever the names of its variables
}

// A scalar is a value that people write with or without quotes.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil {
		*s = scalar(data)
	}
	return nil
}

var (
	secretName  = regexp.MustCompile(`(?i)key|token|secret|passw|auth|credential|cookie|dsn|connection`)
	secretFlag  = regexp.MustCompile(`(?i)^--?((?:[\w-]*[-_])?(?:(?:api)?key|token|secret|password))$`)
	hasPassword = regexp.MustCompile(`://[^/]*@`)
	placeholder = regexp.MustCompile(`(?i)^$|<.*>|\$\{.*\}|your[-_ ]|[-_ ]here$|\.\.\.|^x{4,}$`)
	examplePath = regexp.MustCompile(`(?i)^(?:[a-z]:|~)?[/\\]?(?:(?:absolute[/\\]|full[/\\])?path[/\\]to|(?:users|home)[/\\]<?(?:username|your[-_\w]*)>?)[/\\]`)
)

func kindByName(name string) chat.InputKind {
	if secretName.MatchString(name) {
		return chat.InputSecret
	}
	return chat.InputText
}

// blanks gathers what a source leaves for the user to enter, and the secrets that it brings.
type blanks struct {
	inputs []chat.Input
	given  map[string]string
}

func (s source) propose(name string) Proposal {
	b := blanks{given: map[string]string{}}
	entry := settings.Extension{Name: name, Type: settings.TypeHTTP, URI: cmp.Or(s.URL, s.ServerURL), Envs: map[string]string{}, Headers: map[string]string{}}
	entry.ClientID, entry.ClientSecretKey, entry.Scopes, entry.CallbackPort = s.ClientID, s.ClientSecretKey, s.Scopes, s.CallbackPort
	if entry.URI == "" {
		entry.Type, entry.Cmd, entry.Args, entry.Cwd = settings.TypeStdio, s.Command, b.arguments(s.Args), s.Cwd
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		switch value := string(s.Env[name]); {
		case examplePath.MatchString(value):
			entry.Envs[name] = b.path(name, value)
		case s.allSecret, secretName.MatchString(name), hasPassword.MatchString(value), placeholder.MatchString(value):
			entry.Envs[name] = b.secret(name, value)
		default:
			entry.Envs[name] = value
		}
	}
	for _, header := range slices.Sorted(maps.Keys(s.Headers)) {
		value, bearer := strings.CutPrefix(string(s.Headers[header]), "Bearer ")
		if entry.Headers[header] = b.secret(header, value); bearer {
			entry.Headers[header] = "Bearer " + entry.Headers[header]
		}
	}
	if _, listed := s.Env[s.ClientSecretKey]; s.ClientSecretKey != "" && !listed {
		entry.Envs[s.ClientSecretKey] = b.secret(s.ClientSecretKey, "") // or it would be taken from Gander's own environment
	}
	return propose(entry, b.inputs, b.given)
}

func (b *blanks) arguments(written []string) []string {
	args := slices.Clone(written)
	for i, arg := range written {
		flag, value, joined := strings.Cut(arg, "=")
		switch before := written[max(i-1, 0)]; {
		case examplePath.MatchString(arg):
			args[i] = b.path("", arg)
		case joined && secretFlag.MatchString(flag):
			args[i] = flag + "=" + b.secret(strings.TrimLeft(flag, "-"), value)
		case secretFlag.MatchString(before) && !strings.HasPrefix(arg, "-"):
			args[i] = b.secret(strings.TrimLeft(before, "-"), arg)
		case hasPassword.MatchString(arg) && strings.Count(arg[:strings.LastIndex(arg, "@")], ":") > 1:
			args[i] = b.secret("address", arg)
		}
	}
	return args
}

func (b *blanks) secret(label, value string) string {
	input := chat.Input{Name: variableFor(label), Kind: chat.InputSecret, Label: label, Required: placeholder.MatchString(value)}
	name := b.add(input)
	if !input.Required {
		b.given[name] = value
	}
	return slotFor(name)
}

// path asks with a picker for what a README only gives an example of.
func (b *blanks) path(label, example string) string {
	input := chat.Input{Name: cmp.Or(variableFor(label), "PLACE"), Kind: chat.InputFolder, Label: cmp.Or(label, example), Required: true}
	if path.Ext(strings.ReplaceAll(example, `\`, "/")) != "" {
		input.Kind = chat.InputFile
	}
	// READMEs list a few folders to show that there may be several.
	if last := len(b.inputs) - 1; label == "" && last >= 0 && b.inputs[last].Kind == chat.InputFolder && input.Kind == chat.InputFolder {
		input.Required = false
	}
	return slotFor(b.add(input))
}

func (b *blanks) add(input chat.Input) (name string) {
	if slices.ContainsFunc(b.inputs, func(other chat.Input) bool { return other.Name == input.Name }) {
		input.Name += "_" + strconv.Itoa(len(b.inputs))
	}
	b.inputs = append(b.inputs, input)
	return input.Name
}
