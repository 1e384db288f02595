package config

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
)

// dangerous names the variables that decide which code a program loads. A
// shared configuration could use them to run something other than its command.
const dangerous = `PATH PATHEXT SYSTEMROOT WINDIR
	LD_LIBRARY_PATH LD_PRELOAD LD_AUDIT LD_DEBUG LD_BIND_NOW LD_ASSUME_KERNEL
	DYLD_LIBRARY_PATH DYLD_INSERT_LIBRARIES DYLD_FRAMEWORK_PATH
	PYTHONPATH PYTHONHOME NODE_OPTIONS RUBYOPT GEM_PATH GEM_HOME CLASSPATH GO111MODULE GOROOT
	APPINIT_DLLS SESSIONNAME COMSPEC TEMP TMP LOCALAPPDATA USERPROFILE HOMEDRIVE HOMEPATH`

func isDangerous(name string) bool {
	// A child process would read the name "PATH=x" as PATH.
	name, _, _ = strings.Cut(name, "=")
	return slices.Contains(strings.Fields(dangerous), strings.ToUpper(name))
}

func refuseDangerous(sets ...map[string]string) error {
	for _, variables := range sets {
		for name := range variables {
			if isDangerous(name) {
				return chat.NewProblem("problem.dangerousVariable", "variable", name)
			}
		}
	}
	return nil
}

// PlainVariables returns a copy of the variables whose values stand in the entry, which leaves out its secrets.
func (e Entry) PlainVariables() map[string]string {
	variables := map[string]string{}
	maps.Copy(variables, e.Env)
	maps.Copy(variables, e.Envs)
	return variables
}

// Variables returns an extension's own variables: those in its entry, and its secrets.
func (s *Store) Variables(ctx context.Context, e Entry) (map[string]string, error) {
	variables := e.PlainVariables()
	for _, name := range e.secretNames() {
		saved, err := s.Secrets.Get(ctx, e.SecretID(name))
		if err != nil {
			return nil, err
		}
		variables[name] = cmp.Or(variables[name], saved, os.Getenv(name))
		if variables[name] == "" && !s.Secrets.Has(e.SecretID(name)) {
			missing := chat.NewProblem("problem.extensionVariable", "name", e.Title(), "variable", name)
			return nil, missing.Offer(chat.RemedyExtensions)
		}
		if !isDangerous(name) {
			s.Secrets.Hide(variables[name])
		}
	}
	for name := range variables {
		if isDangerous(name) {
			slog.Warn("an extension may not set this variable", "extension", e.Key, "variable", name)
			delete(variables, name)
		}
	}
	return variables, nil
}

var (
	variableReference = regexp.MustCompile(`\$\w+|\$\{\s*\w+\s*\}`)
	secretReference   = regexp.MustCompile(`\$\{secret:(\w+)\}`)
)

// Substitute fills in $NAME and ${NAME} once. A name that is not among the variables stays as written.
func Substitute(text string, variables map[string]string) string {
	return variableReference.ReplaceAllStringFunc(text, func(written string) string {
		if value, known := variables[strings.Trim(written, "${} \t")]; known {
			return value
		}
		return written
	})
}

// FillSecrets fills in ${secret:NAME}, for the servers that take their key only as an argument.
// A plain ${NAME} is left alone, since it may be meant for a shell that the command starts.
func FillSecrets(args []string, variables map[string]string) []string {
	value := func(reference string) string { return variables[secretReference.FindStringSubmatch(reference)[1]] }
	filled := make([]string, len(args))
	for i, arg := range args {
		filled[i] = secretReference.ReplaceAllStringFunc(arg, value)
	}
	return filled
}

// FillHeaders returns the entry's headers with these variables filled in.
func (e Entry) FillHeaders(variables map[string]string) map[string]string {
	headers := map[string]string{}
	for name, value := range e.Headers {
		headers[name] = Substitute(value, variables)
	}
	return headers
}
