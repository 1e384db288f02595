// Package refusal chooses what a model has to go without, once its service has refused a request.
package refusal

import (
	"slices"

	"gander/backend/chat"
)

// maxTrials bounds the search, since a trial that is accepted has to be paid for. It is enough for two parts among
// hundreds.
const maxTrials = 40

// A Trial sends the refused request again without some parts, and reports whether it was accepted.
// An error means that it failed for another reason.
type Trial func(without []chat.Part) (accepted bool, err error)

// Find returns the parts that a service refuses, or none if it refuses the request without them too.
//
// No service says which passage it objects to, so Find leaves out the likeliest parts until a trial is accepted, and
// then puts back half after half. The last trial that was accepted is the one without the parts that it returns.
func Find(parts []chat.Part, picturesFirst bool, try Trial) ([]chat.Part, error) {
	s := search{try: try}
	for _, suspects := range likeliest(parts, picturesFirst) {
		s.trials++
		accepted, err := try(suspects)
		if err != nil {
			return nil, err
		}
		if accepted {
			s.without = suspects
			s.narrow(suspects)
			break
		}
	}
	return s.without, nil
}

// likeliest returns the groups of parts to try without, in order.
func likeliest(parts []chat.Part, picturesFirst bool) [][]chat.Part {
	var groups [][]chat.Part
	add := func(belongs func(chat.Part) bool) {
		group := slices.DeleteFunc(slices.Clone(parts), func(part chat.Part) bool { return !belongs(part) })
		isTried := slices.ContainsFunc(groups, func(other []chat.Part) bool { return slices.Equal(other, group) })
		if len(group) > 0 && !isTried {
			groups = append(groups, group)
		}
	}
	if picturesFirst {
		add(func(part chat.Part) bool { return part.Kind == chat.PartPicture && part.Fresh })
		add(func(part chat.Part) bool { return part.Kind == chat.PartPicture })
	}
	add(func(part chat.Part) bool {
		return part.Fresh && (part.Kind == chat.PartMaterial || part.Kind == chat.PartPicture)
	})
	add(func(part chat.Part) bool { return part.Fresh && part.Kind == chat.PartMessage })
	add(func(part chat.Part) bool { return part.Fresh })
	add(func(chat.Part) bool { return true })
	return groups
}

type search struct {
	try    Trial
	trials int
	// without holds the parts that were left out of the last trial that was accepted.
	without []chat.Part
}

// narrow puts back what it can of a group that is known to hold a refused part.
func (s *search) narrow(group []chat.Part) {
	if len(group) < 2 {
		return
	}
	newer := group[:len(group)/2]
	older := group[len(group)/2:]
	olderIsAccepted := s.putBack(older)
	if olderIsAccepted {
		s.narrow(newer)
		return
	}
	newerIsAccepted := s.putBack(newer)
	s.narrow(older)
	if !newerIsAccepted {
		s.narrow(newer)
	}
}

// putBack tries the request with a group restored, and reports whether the service accepted it.
func (s *search) putBack(group []chat.Part) bool {
	if s.trials >= maxTrials {
		return false
	}
	s.trials++
	isInGroup := func(part chat.Part) bool { return slices.Contains(group, part) }
	rest := slices.DeleteFunc(slices.Clone(s.without), isInGroup)
	accepted, err := s.try(rest)
	if err != nil {
		// There is an answer already, so a limit or a lost connection only ends the search.
		s.trials = maxTrials
		return false
	}
	if accepted {
		s.without = rest
	}
	return accepted
}
