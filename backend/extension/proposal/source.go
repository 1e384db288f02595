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

	// allSecret makes every variable a secret, whatever its name.
	allSecret bool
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

// withPlaces fills in what editors and shells would.
// Their workspace is the chat's folder, which an extension starts in.
func withPlaces(text string) string {
	// Without a home folder, the preview shows the path with that part missing.
	home, _ := os.UserHomeDir()
	if rest, found := strings.CutPrefix(filepath.ToSlash(text), "~/"); found && !examplePath.MatchString(text) {
		text = filepath.Join(home, rest)
	}
	places := strings.NewReplacer(
		"${userHome}", home,
		"${workspaceFolder}", ".",
		"${pathSeparator}", string(filepath.Separator),
	)
	return places.Replace(text)
}

var errNothingToRun = errors.New("it names no command and no address")

// tidy mends what other hosts forgive, such as a whole command line in place of the program.
func (s *source) tidy() error {
	s.Command = strings.TrimSpace(s.Command)
	s.URL = strings.TrimSpace(cmp.Or(s.URL, s.ServerURL))
	line, err := cmdline.Parse(s.Command)
	if err == nil && len(line.Env) == 0 && !strings.ContainsAny(line.Program, `/\`) {
		s.Command = line.Program
		s.Args = append(scalars(line.Args), s.Args...)
	}
	// People set PATH to help an app find Node, which Gander does by itself.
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

// A form gathers what a source leaves for the user to enter, and the secrets that it brings.
type form struct {
	inputs []chat.Input
	given  map[string]string
}

func (s source) propose(name string) Proposal {
	f := form{given: map[string]string{}}
	entry := settings.Extension{
		Name:    name,
		Type:    settings.TypeHTTP,
		URI:     f.extractKeys(s.URL),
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
		entry.Args = f.arguments(s.args())
		entry.Cwd = withPlaces(s.Cwd)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		switch value := withPlaces(string(s.Env[name])); {
		case value == "" && !secretName.MatchString(name):
			entry.Envs[name] = ""
		case examplePath.MatchString(value):
			entry.Envs[name] = f.path(name, value)
		case s.allSecret, secretName.MatchString(name), hasPassword.MatchString(value), placeholder.MatchString(value):
			entry.Envs[name] = f.secret(name, value)
		default:
			entry.Envs[name] = value
		}
	}
	for _, header := range slices.Sorted(maps.Keys(s.Headers)) {
		value, bearer := strings.CutPrefix(strings.ReplaceAll(string(s.Headers[header]), "\u00A0", " "), "Bearer ")
		entry.Headers[header] = f.secret(header, value)
		if bearer {
			entry.Headers[header] = "Bearer " + entry.Headers[header]
		}
	}
	if _, listed := s.Env[s.ClientSecretKey]; s.ClientSecretKey != "" && !listed {
		// The secret is asked for, or it would be taken from Gander's own environment.
		entry.Envs[s.ClientSecretKey] = f.secret(s.ClientSecretKey, "")
	}
	return propose(entry, f.inputs, f.given)
}

func (f *form) arguments(written []string) []string {
	args := slices.Clone(written)
	for i, arg := range written {
		flag, value, joined := strings.Cut(arg, "=")
		switch before := written[max(i-1, 0)]; {
		case examplePath.MatchString(arg):
			args[i] = f.path("", arg)
			// READMEs list a few folders to show that there may be several.
			f.inputs[len(f.inputs)-1].Required = i == 0 || !examplePath.MatchString(before)
		case joined && secretFlag.MatchString(flag):
			args[i] = flag + "=" + f.secret(strings.TrimLeft(flag, "-"), value)
		case secretFlag.MatchString(before) && !strings.HasPrefix(arg, "-"):
			args[i] = f.secret(strings.TrimLeft(before, "-"), arg)
		case hasPassword.MatchString(arg) && strings.Count(arg[:strings.LastIndex(arg, "@")], ":") > 1:
			args[i] = f.secret("address", arg)
		default:
			args[i] = f.extractKeys(arg)
		}
	}
	return args
}

// extractKeys puts a slot in the place of each key in a text.
// A key that refers to a variable is left for the program to fill in.
func (f *form) extractKeys(text string) string {
	return secretPart.ReplaceAllStringFunc(text, func(part string) string {
		found := secretPart.FindStringSubmatch(part)
		name := found[2]
		value := found[4]
		if strings.Contains(value, "$") {
			return part
		}
		return strings.TrimSuffix(part, value) + f.secret(name, value)
	})
}

// secret adds an input for a secret, and returns its slot. A value that is only a placeholder has to be entered.
func (f *form) secret(label, value string) string {
	input := chat.Input{
		Name:     variableFor(label),
		Kind:     chat.InputSecret,
		Label:    label,
		Required: placeholder.MatchString(value),
	}
	name := f.add(input)
	if !input.Required {
		f.given[name] = value
	}
	return slotFor(name)
}

// path asks with a picker for what a README only gives an example of.
func (f *form) path(label, example string) string {
	input := chat.Input{
		Name:     cmp.Or(variableFor(label), "PLACE"),
		Kind:     chat.InputFolder,
		Label:    cmp.Or(label, example),
		Required: true,
	}
	if path.Ext(strings.ReplaceAll(example, `\`, "/")) != "" {
		input.Kind = chat.InputFile
	}
	return slotFor(f.add(input))
}

func (f *form) add(input chat.Input) (name string) {
	if slices.ContainsFunc(f.inputs, func(other chat.Input) bool { return other.Name == input.Name }) {
		input.Name += "_" + strconv.Itoa(len(f.inputs))
	}
	f.inputs = append(f.inputs, input)
	return input.Name
}
