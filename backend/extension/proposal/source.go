package proposal

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/settings"
)

// A source is an extension in the words that most hosts use.
type source struct {
	Command, URL, ServerURL, Cwd string
	Args                         []scalar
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

func scalars(words []string) (converted []scalar) {
	for _, word := range words {
		converted = append(converted, scalar(word))
	}
	return converted
}

func (s source) args() (words []string) {
	for _, arg := range s.Args {
		words = append(words, withPlaces(string(arg)))
	}
	return words
}

// withPlaces fills in what editors and shells would. Their workspace is the chat's folder, which an extension starts in.
func withPlaces(text string) string {
	home, _ := os.UserHomeDir() // without one, the preview shows what is missing
	if rest, found := strings.CutPrefix(filepath.ToSlash(text), "~/"); found && !examplePath.MatchString(text) {
		text = filepath.Join(home, rest)
	}
	return strings.NewReplacer("${userHome}", home, "${workspaceFolder}", ".", "${pathSeparator}", string(filepath.Separator)).
		Replace(text)
}

var errNothingToRun = errors.New("it names no command and no address")

// tidy mends what other hosts forgive, such as a whole command line in place of the program.
func (s *source) tidy() error {
	s.Command = strings.TrimSpace(s.Command)
	s.URL = strings.TrimSpace(cmp.Or(s.URL, s.ServerURL))
	if line, err := cmdline.Parse(
		s.Command,
	); err == nil && len(line.Env) == 0 &&
		!strings.ContainsAny(line.Program, `/\`) {
		s.Command = line.Program
		s.Args = append(scalars(line.Args), s.Args...)
	}
	// People set it to help an app find Node, which Gander does by itself.
	maps.DeleteFunc(s.Env, func(name string, _ scalar) bool { return strings.EqualFold(name, "PATH") })
	if s.Command+s.URL == "" {
		return errNothingToRun
	}
	return nil
}

func (s source) title() string {
	if host := hostInAddress.FindStringSubmatch(s.URL); host != nil {
		return host[1]
	}
	name := cmdline.Line{Program: s.Command, Args: s.args()}.Name()
	return chat.Humanise(strings.TrimSuffix(strings.TrimSuffix(name, "-server"), "-mcp"))
}

var (
	hostInAddress = regexp.MustCompile(`://([^/:?#]+)`)
	// secretPart matches a named value in an address's query, or in an argument such as a header or a variable.
	secretPart = regexp.MustCompile(
		`(?i)(^|[?&])((?:[\w-]*[-_])?(?:(?:api)?key|token|secret|password|authorization))(=|: ?(?:Bearer )?)([^&]*)`,
	)
	secretName  = regexp.MustCompile(`(?i)key|token|secret|passw|auth|credential|cookie|dsn|connection`)
	secretFlag  = regexp.MustCompile(`(?i)^--?((?:[\w-]*[-_])?(?:(?:api)?key|token|secret|password))$`)
	hasPassword = regexp.MustCompile(`://[^/]*@`)
	placeholder = regexp.MustCompile(`(?i)^$|<.*>|\$\{.*\}|your[-_ ]|[-_ ]here$|\.\.\.|^x{4,}$`)
	examplePath = regexp.MustCompile(
		`(?i)^(?:[a-z]:|~)?[/\\]?(?:(?:absolute[/\\]|full[/\\])?path[/\\]to|(?:users|home)[/\\]<?(?:username|your[-_\w]*)>?)[/\\]`,
	)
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
	entry := settings.Extension{
		Name:    name,
		Type:    settings.TypeHTTP,
		URI:     b.parts(s.URL),
		Envs:    map[string]string{},
		Headers: map[string]string{},
	}
	entry.ClientID = s.ClientID
	entry.ClientSecretKey = s.ClientSecretKey
	entry.Scopes = s.Scopes
	entry.CallbackPort = s.CallbackPort
	if entry.URI == "" {
		entry.Type = settings.TypeStdio
		entry.Cmd = s.Command
		entry.Args = b.arguments(s.args())
		entry.Cwd = withPlaces(s.Cwd)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		switch value := withPlaces(string(s.Env[name])); {
		case value == "" && !secretName.MatchString(name):
			entry.Envs[name] = ""
		case examplePath.MatchString(value):
			entry.Envs[name] = b.path(name, value)
		case s.allSecret, secretName.MatchString(name), hasPassword.MatchString(value), placeholder.MatchString(value):
			entry.Envs[name] = b.secret(name, value)
		default:
			entry.Envs[name] = value
		}
	}
	for _, header := range slices.Sorted(maps.Keys(s.Headers)) {
		value, bearer := strings.CutPrefix(strings.ReplaceAll(string(s.Headers[header]), "\u00A0", " "), "Bearer ")
		entry.Headers[header] = b.secret(header, value)
		if bearer {
			entry.Headers[header] = "Bearer " + entry.Headers[header]
		}
	}
	if _, listed := s.Env[s.ClientSecretKey]; s.ClientSecretKey != "" && !listed {
		entry.Envs[s.ClientSecretKey] = b.secret(
			s.ClientSecretKey,
			"",
		) // or it would be taken from Gander's own environment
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
			// READMEs list a few folders to show that there may be several.
			b.inputs[len(b.inputs)-1].Required = i == 0 || !examplePath.MatchString(before)
		case joined && secretFlag.MatchString(flag):
			args[i] = flag + "=" + b.secret(strings.TrimLeft(flag, "-"), value)
		case secretFlag.MatchString(before) && !strings.HasPrefix(arg, "-"):
			args[i] = b.secret(strings.TrimLeft(before, "-"), arg)
		case hasPassword.MatchString(arg) && strings.Count(arg[:strings.LastIndex(arg, "@")], ":") > 1:
			args[i] = b.secret("address", arg)
		default:
			args[i] = b.parts(arg)
		}
	}
	return args
}

// parts takes the keys out of a text. One that refers to a variable is left for the program to fill in.
func (b *blanks) parts(text string) string {
	return secretPart.ReplaceAllStringFunc(text, func(part string) string {
		found := secretPart.FindStringSubmatch(part)
		if strings.Contains(found[4], "$") {
			return part
		}
		return found[1] + found[2] + found[3] + b.secret(found[2], found[4])
	})
}

func (b *blanks) secret(label, value string) string {
	input := chat.Input{
		Name:     variableFor(label),
		Kind:     chat.InputSecret,
		Label:    label,
		Required: placeholder.MatchString(value),
	}
	name := b.add(input)
	if !input.Required {
		b.given[name] = value
	}
	return slotFor(name)
}

// path asks with a picker for what a README only gives an example of.
func (b *blanks) path(label, example string) string {
	input := chat.Input{
		Name:     cmp.Or(variableFor(label), "PLACE"),
		Kind:     chat.InputFolder,
		Label:    cmp.Or(label, example),
		Required: true,
	}
	if path.Ext(strings.ReplaceAll(example, `\`, "/")) != "" {
		input.Kind = chat.InputFile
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
