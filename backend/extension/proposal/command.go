package proposal

import (
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/cmdline"
)

func fromCommand(text string) ([]Proposal, error) {
	line, err := cmdline.Parse(text)
	if err != nil {
		return nil, err
	}
	// Other programs' commands for adding an extension end in its command or its address.
	words := append([]string{line.Program}, line.Args...)
	if len(words) > 3 && words[1] == "mcp" && words[2] == "add" {
		return fromAddCommand(words[3:])
	}
	s := source{Command: line.Program, Args: scalars(line.Args), Env: map[string]scalar{}, allSecret: true}
	for name, value := range line.Env {
		s.Env[name] = scalar(value)
	}
	return []Proposal{s.propose(s.title())}, nil
}

// fromAddCommand reads what follows "claude mcp add" and its like.
func fromAddCommand(words []string) ([]Proposal, error) {
	s := source{Env: map[string]scalar{}, Headers: map[string]scalar{}, allSecret: true}
	var plain []string
	for i := 0; i < len(words); i++ {
		word := words[i]
		next := words[min(i+1, len(words)-1)]
		switch {
		case word == "--":
			plain = append(plain, words[i+1:]...)
			i = len(words)
		case word == "-H" || word == "--header":
			name, value, _ := strings.Cut(next, ":")
			s.Headers[name] = scalar(strings.TrimSpace(value))
			i++
		case len(plain) > 1 && !webAddress.MatchString(plain[1]), !strings.HasPrefix(word, "-"):
			plain = append(plain, word)
		case word == "-e" || word == "--env":
			name, value, _ := strings.Cut(next, "=")
			s.Env[name] = scalar(value)
			i++
		case word != "--url" && !strings.Contains(word, "="):
			// Any other flag takes a value, as in --transport http.
			i++
		}
	}
	switch {
	case len(plain) < 2:
		return nil, chat.NewProblem("problem.snippet").Because(errNothingToRun)
	case webAddress.MatchString(plain[1]):
		s.URL = plain[1]
	default:
		s.Command = plain[1]
		s.Args = scalars(plain[2:])
	}
	return []Proposal{s.propose(plain[0])}, nil
}
