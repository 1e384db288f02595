package osv

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Package is one that a command would download and run. Version is empty unless the command pins one.
type Package struct {
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	Version   string `json:"version,omitzero"`
}

// subject names the package in the audit log.
func (p Package) subject() string {
	return strings.TrimSpace(p.Ecosystem + " " + p.Name + " " + p.Version)
}

// A runner is a program that fetches a package and runs it.
type runner struct {
	// The flags in instead name the package in place of the first argument. Those in beside name further ones.
	instead, beside string
	// valued flags take the next word, which is then no package.
	valued string
	// bare flags take none. Past a flag in neither list, the package is only a guess.
	bare  string
	parse func(spec string) (Package, bool)
}

var runners = map[string]runner{
	"npx": {
		instead: "-p --package",
		parse:   parseNPM,
		bare: `-y --yes --no -q --quiet -s --silent --offline --prefer-offline --prefer-online
			--ignore-scripts --no-install --`,
		valued: `--tag -c --call -w --workspace --registry --cache --prefix
			--userconfig --loglevel --node-options --script-shell --allow-scripts`,
	},
	"uvx": {
		instead: "--from",
		beside:  "-w --with",
		parse:   parsePyPI,
		bare: `-q --quiet -v --verbose -n --no-cache -U --upgrade --refresh --isolated --offline
			--native-tls --no-config --no-progress --no-build --`,
		valued: `--with-editable --with-requirements -c --constraints
			-b --build-constraints --overrides --env-file --python-platform --torch-backend --index --default-index
			-i --index-url --extra-index-url -f --find-links --index-strategy --keyring-provider -P --upgrade-package
			--upgrade-group --resolution
			--prerelease --prerelease-package --fork-strategy --exclude-newer --exclude-newer-package --no-sources-package
			--reinstall-package --link-mode -C --config-setting --config-settings-package --no-build-isolation-package
			--no-build-package --no-binary-package --cache-dir --refresh-package -p --python --color --allow-insecure-host
			--directory --project --config-file`,
	},
}

// runnerAliases maps other commands that fetch and run a package to the runner whose flags they share.
var runnerAliases = map[string]string{
	"npm exec":    "npx",
	"npm x":       "npx",
	"pnpm dlx":    "npx",
	"yarn dlx":    "npx",
	"bunx":        "npx",
	"uv tool run": "uvx",
}

// Packages returns what an npx or uvx command would fetch from its registry.
// whole is false if it would also fetch something else, such as a git repository.
func Packages(command []string) (packages []Package, whole bool) {
	if len(command) > 2 && programName(command[0]) == "cmd" && strings.EqualFold(command[1], "/c") {
		command = command[2:]
	}
	for alias, short := range runnerAliases {
		words := strings.Fields(alias)
		n := len(words)
		if len(command) > n && programName(command[0]) == words[0] && slices.Equal(command[1:n], words[1:]) {
			command = append([]string{short}, command[n:]...)
		}
	}
	run, known := runners[programName(command[0])]
	if !known {
		return nil, true
	}
	specs, whole := run.specs(command[1:])
	for _, spec := range specs {
		if found, ok := run.parse(spec); ok {
			packages = append(packages, found)
		} else {
			whole = false
		}
	}
	return packages, whole
}

// specs returns the packages that a runner's arguments name, and whether every flag before them is known.
func (r runner) specs(args []string) (specs []string, sure bool) {
	among := func(list, flag string) bool { return slices.Contains(strings.Fields(list), flag) }
	named := false
	sure = true
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			// What follows is the package's own business. To uvx, "python" is the interpreter.
			if !named && (args[i] != "python" || r.beside == "") {
				specs = append(specs, args[i])
			}
			break
		}
		flag, value, joined := strings.Cut(args[i], "=")
		if !joined && i+1 < len(args) && among(r.instead+" "+r.beside+" "+r.valued, flag) {
			i++
			value = args[i]
		}
		switch {
		case among(r.instead, flag):
			specs = append(specs, value)
			named = true
		case among(r.beside, flag):
			specs = append(specs, requirement.FindAllString(value, -1)...)
		case !among(r.valued+" "+r.bare, flag) && (!joined || !strings.HasPrefix(flag, "--")):
			sure = false
		}
	}
	return specs, sure
}

var (
	npmSpec = regexp.MustCompile(
		`^(?:[^@]+@npm:)?((?:@[\w.-]+/)?\w[\w.-]*)(?:@(?:v?(\d+\.\d+\.\d+[\w.+-]*)|[^:/]*))?$`,
	)
	pypiSpec = regexp.MustCompile(
		`^\s*(\w[\w.-]*)\s*(?:\[[^]]*\])?\s*(?:(?:==|@)\s*(\d[\w.+!]*)|@latest|[<>=!~][^:/]*)?\s*$`,
	)
	// A comma separates requirements, but also extras, and the bounds of a version.
	requirement = regexp.MustCompile(`(?:\[[^]]*\]|,\s*[<>=!~]|[^,])+`)
	separators  = regexp.MustCompile(`[-_.]+`)
)

func parseNPM(spec string) (Package, bool) {
	match := npmSpec.FindStringSubmatch(spec)
	if match == nil {
		return Package{}, false
	}
	return Package{Ecosystem: "npm", Name: match[1], Version: match[2]}, true
}

func parsePyPI(spec string) (Package, bool) {
	match := pypiSpec.FindStringSubmatch(spec)
	if match == nil {
		return Package{}, false
	}
	name := separators.ReplaceAllString(strings.ToLower(match[1]), "-")
	return Package{Ecosystem: "PyPI", Name: name, Version: match[2]}, true
}

func programName(program string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}
