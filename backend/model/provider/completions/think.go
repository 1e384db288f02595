package completions

import "strings"

const thinkOpen, thinkClose = "<think>", "</think>"

// A thinkSplitter takes out the reasoning that some servers leave at the start of the text.
type thinkSplitter struct {
	held          string
	inside, after bool
}

// split parts a piece of the reply into text and reasoning. It holds back what may turn out to be a tag.
func (s *thinkSplitter) split(piece string) (text, reasoning string) {
	if s.after {
		return piece, ""
	}
	s.held += piece
	if !s.inside {
		start := strings.TrimLeft(s.held, " \r\n")
		if rest, opens := strings.CutPrefix(start, thinkOpen); opens {
			s.held, s.inside = rest, true
		} else if strings.HasPrefix(thinkOpen, start) {
			return "", ""
		} else {
			text = s.held
			s.held = ""
			s.after = true
			return text, ""
		}
	}
	reasoning, text, s.after = strings.Cut(s.held, thinkClose)
	if s.after {
		s.held = ""
		return text, reasoning
	}
	end := len(s.held)
	if at := strings.LastIndex(s.held, "<"); at >= 0 && strings.HasPrefix(thinkClose, s.held[at:]) {
		end = at
	}
	reasoning = s.held[:end]
	s.held = s.held[end:]
	return "", reasoning
}

// rest returns the text that was held back and turned out to be no tag.
func (s *thinkSplitter) rest() string {
	if s.inside {
		return ""
	}
	return s.held
}
