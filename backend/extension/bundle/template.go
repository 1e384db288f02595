package bundle

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/adrg/xdg"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

const ownFolder = "${__dirname}"

var notInName = regexp.MustCompile(`[^\w.-]`)

// Template returns the entry for the bundle once it is unpacked in folder. It holds a slot, written
// ${input:NAME}, for each input. Its Cwd is that folder, since manifests also give relative paths.
func (b *Bundle) Template(folder string) (settings.Extension, []chat.Input) {
	places := placeholders(folder)
	slots := slices.Clone(places)
	var inputs []chat.Input
	for _, o := range b.manifest.Options {
		input := o.input(strings.NewReplacer(places...))
		inputs = append(inputs, input)
		slots = append(slots, o.placeholder(), "${input:"+input.Name+"}")
	}
	expand := strings.NewReplacer(slots...).Replace

	l := b.launch()
	l.Command = b.program(l.Command, folder)
	l.Args = b.manifest.Options.joinFlags(l.Args)
	if kind := b.manifest.Server.Type; kind == "python" || kind == "uv" {
		l = throughUV(l, b.manifest.python, folder)
	}
	entry := settings.Extension{
		Type: settings.TypeStdio,
		Name: b.Title,
		Cmd:  expand(l.Command),
		Cwd:  folder,
		Envs: map[string]string{},
	}
	for _, arg := range l.Args {
		entry.Args = append(entry.Args, expand(arg))
	}
	for name, value := range l.Env {
		entry.Envs[name] = expand(value)
	}
	return entry, inputs
}

// placeholders alternates what a manifest may write with what it stands for.
func placeholders(folder string) []string {
	// Without a home folder, the preview shows the path with that part missing.
	home, _ := os.UserHomeDir()
	return []string{
		ownFolder, folder,
		"${/}", string(filepath.Separator),
		"${pathSeparator}", string(filepath.Separator),
		"${HOME}", home,
		"${DESKTOP}", xdg.UserDirs.Desktop,
		"${DOCUMENTS}", xdg.UserDirs.Documents,
		"${DOWNLOADS}", xdg.UserDirs.Download,
	}
}

// launch returns the manifest's command for this system. An override replaces a field, and does not add to it.
func (b *Bundle) launch() launch {
	server := b.manifest.Server
	l := server.Config.launch
	override := server.Config.Overrides[b.platform]
	if override.Args != nil {
		l.Args = override.Args
	}
	if override.Env != nil {
		l.Env = override.Env
	}
	l.Command = cmp.Or(override.Command, l.Command)
	if l.Command != "" {
		return l
	}
	entryPoint := ownFolder + "${/}" + server.EntryPoint
	words := map[string][]string{
		"node":   {"node", entryPoint},
		"python": {"python", entryPoint},
		"binary": {entryPoint},
		"uv":     {"uv", "run", "--directory", ownFolder, entryPoint},
	}[server.Type]
	return launch{Command: words[0], Args: slices.Concat(words[1:], l.Args), Env: l.Env}
}

// program gives a command of the bundle's own its full path, and leaves any other to be found on the PATH.
func (b *Bundle) program(command, folder string) string {
	isBinary := b.manifest.Server.Type == "binary"
	name, ok := inside(command)
	isBare := name == command && filepath.Base(name) == name
	isEntryPoint := isBinary && name == b.manifest.Server.EntryPoint
	if !ok || isBare && !isEntryPoint {
		return command
	}
	if isBinary && b.platform == "win32" && filepath.Ext(name) == "" {
		name += ".exe"
	}
	return filepath.Join(folder, name)
}

// inside returns a manifest's path relative to the bundle's folder, and whether it is sure to lie in there.
func inside(written string) (string, bool) {
	name := strings.NewReplacer("${/}", "/", "${pathSeparator}", "/").Replace(written)
	if rest, found := strings.CutPrefix(name+"/", ownFolder+"/"); found {
		name = "./" + rest
	}
	return filepath.Clean(name), filepath.IsLocal(name) && !strings.Contains(name, "${")
}

func (o option) placeholder() string { return "${user_config." + o.key + "}" }

// joinFlags makes one argument of a flag and a value that may be left empty,
// so that neither is dropped without the other.
func (o options) joinFlags(args []string) (joined []string) {
	for i, arg := range args {
		mayBeEmpty := slices.ContainsFunc(o, func(o option) bool {
			return arg == o.placeholder() && !o.Required && !o.Multiple && o.Type != "boolean" &&
				(o.Default == nil || o.Default == "")
		})
		if mayBeEmpty && i > 0 && longFlag.MatchString(args[i-1]) {
			joined[len(joined)-1] += "=" + arg
		} else {
			joined = append(joined, arg)
		}
	}
	return joined
}

var longFlag = regexp.MustCompile(`^--[\w-]+$`)

func (o option) input(places *strings.Replacer) chat.Input {
	input := chat.Input{
		Name:     notInName.ReplaceAllString(o.key, "_"),
		Kind:     o.kind(),
		Label:    cmp.Or(o.Title, o.key),
		Hint:     o.Description,
		Required: o.Required,
		Min:      o.Min,
		Max:      o.Max,
	}
	defaults, isList := o.Default.([]any)
	if !isList && o.Default != nil && o.Default != "" {
		defaults = []any{o.Default}
	}
	for _, value := range defaults {
		text := places.Replace(fmt.Sprint(value))
		if o.Type == "directory" || o.Type == "file" {
			text = filepath.FromSlash(text)
		}
		input.Default = append(input.Default, text)
	}
	return input
}

func (o option) kind() chat.InputKind {
	switch {
	case o.Type == "boolean":
		return chat.InputSwitch
	case o.Type == "directory" && o.Multiple:
		return chat.InputFolders
	case o.Type == "directory":
		return chat.InputFolder
	case o.Type == "file" && o.Multiple:
		return chat.InputFiles
	case o.Type == "file":
		return chat.InputFile
	case o.Sensitive:
		return chat.InputSecret
	case o.Type == "number":
		return chat.InputNumber
	default:
		return chat.InputText
	}
}
