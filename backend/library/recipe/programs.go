package recipe

import (
	"slices"
	"strings"
)

// These lists say what well-known programs do with their arguments.
// No list is complete: an author can always hand a value to a program that runs it.
const (
	// evaluators run, or take as the name of a variable, any of their arguments.
	evaluators = `eval trap alias let unset read mapfile readarray getopts wait compgen complete enable hash fc bind jobs
		declare typeset local export readonly ssh su watch parallel script cmd powershell pwsh`
	// interpreters run their first argument that is no option, and any that follows one of codeOptions.
	interpreters = `source . sh bash dash zsh ksh fish python py node nodejs perl ruby php lua rscript osascript awk gawk sed
		npx bunx uvx jbang make`
	codeOptions = "-c -e -E -f -m -p -r --eval --expression --file --from --with --package --require --import"
	// launchers are interpreters after a word such as "run".
	launchers = "uv pipx deno bun npm pnpm yarn go"
	// wrappers run the command that follows.
	wrappers = "command builtin exec env sudo doas nohup nice time timeout xargs stdbuf setsid busybox"
)

var (
	programSuffix = pattern(`[\d.]*(\.exe|\.cmd)?$`)
	// wrapperSetting is what may stand between a wrapper and its command.
	wrapperSetting = pattern(`^(\w+=|[\d.]+[smhd]?$|--$)`)
)

// program returns the name of the program that a word stands for, without its folder, version and ending.
func program(word string) string {
	if word == "." {
		return word
	}
	return programSuffix().ReplaceAllString(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), "")
}

func isDashed(word string) bool { return strings.HasPrefix(word, "-") }

// runs reports whether the word after these would be run: as a command's name, or as code.
func runs(words []string, b *placeholders) bool {
	if len(words) == 0 {
		return true
	}
	name := program(words[0])
	args := words[1:]
	last := words[len(words)-1]
	switch {
	case oneOf(name, evaluators):
		return true
	case oneOf(name, wrappers):
		for len(args) > 0 && (wrapperSetting().MatchString(args[0]) || b.hasValue(args[0])) {
			args = args[1:]
		}
		// An option may take the next word, which hides where the command begins.
		return len(args) > 0 && isDashed(args[0]) || runs(args, b)
	case oneOf(name, launchers) && len(args) > 0 && oneOf(args[0], "run x exec dlx eval tool"):
		rest := slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool { return arg == "run" })
		return runs(append([]string{"npx"}, rest...), b)
	case oneOf(name, launchers):
		return len(args) == 0
	case oneOf(name, interpreters):
		operands := 0
		for i, arg := range args {
			if !isDashed(arg) && !oneOf(words[i], "-o -O -v -F -W -X -I --from --with --package --python") {
				operands++
			}
		}
		return operands == 0 || oneOf(last, codeOptions)
	case name == "find":
		start := slices.IndexFunc(args, func(arg string) bool { return oneOf(arg, "-exec -execdir -ok -okdir") })
		return start >= 0 && runs(args[start+1:], b)
	case oneOf(name, "docker podman"):
		start := slices.IndexFunc(args, func(arg string) bool { return oneOf(program(arg), interpreters) })
		return start >= 0 && runs(args[start:], b) || !oneOf(last, "-e --env -v --volume --mount -w") && start < 0
	case name == "printf":
		return len(args) == 0 || isDashed(last) && len(args) == 1
	case oneOf(name, "test ["):
		// "-v NAME[...]" works out the subscript, and the word before may turn out to be "-v".
		return oneOf(last, "-v -R") || b.hasValue(last)
	}
	return false
}

// isOption reports whether token turns word, which follows words, into an option.
func isOption(words []string, word, token string, b *placeholders) bool {
	before, _, _ := strings.Cut(word, token)
	if len(words) == 0 || oneOf(program(words[0]), "echo printf test [") || slices.Contains(words, "--") {
		return false
	}
	return b.fill(before) == "" && isDashed(b.fill(word))
}
