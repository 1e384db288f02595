package shellscan

import (
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

// A FileEffects is what a script would do to the files that are on the disk now. Its paths are absolute, with no links on their way.
type FileEffects struct {
	// Exact is set if the script can change nothing but the Changes. Otherwise the lists hold as much as can be told.
	Exact bool
	// Changes may be created, moved, removed or written to. A folder stands for all that is in it.
	Changes []string
	// Overwrites are the files whose present content may be written to or replaced.
	Overwrites []string
	// Removes are the files and folders that may be deleted.
	Removes []string
	// InPlace are the files that may be changed where they are, and so under all their names.
	InPlace []string
	// Replaces are the files that would lose all of their present content to something else.
	Replaces []string
	// Transfers are the moves, copies and links, each from where its content is now. A link comes from nowhere.
	Transfers []chat.Move
	// Moves are those of the Transfers that take a file away from where it is now.
	Moves []chat.Move
	// ContentWrites are the steps that put content under a name, up to the first whose work cannot be told.
	ContentWrites []ContentWrite
	// Files is how many are deleted, moved, copied, written to or given other permissions.
	Files int
	// Effects are those of the [Analysis], with the files that its patterns and folders stand for.
	Effects []chat.Effect

	foreseen []func(*forecast.Disk)
}

// Simulate lays over a forecast what the script is expected to do.
func (r FileEffects) Simulate(future *forecast.Disk) {
	for _, step := range r.foreseen {
		step(future)
	}
}

// FileEffects plays the script through as if it ran in a folder. It reads the disk as a forecast has it, and changes nothing.
func (r Analysis) FileEffects(folder string, base *forecast.Disk) FileEffects {
	if r.play == nil || r.OnlyReads {
		return FileEffects{Exact: r.OnlyReads, Effects: r.Effects}
	}
	expected := newSimulation(folder, base)
	r.play(expected)
	// In "mv *.jpg photos; rm *", a move that fails leaves the photos to be deleted.
	failing := newSimulation(folder, base)
	failing.frozen = true
	r.play(failing)

	both := func(pick func(*simulation) *set) []string {
		var all set
		all.add(pick(expected).items...)
		all.add(pick(failing).items...)
		return all.items
	}
	reach := FileEffects{
		Exact:         r.legible && expected.isExact() && failing.isExact(),
		Changes:       both(func(s *simulation) *set { return &s.changes }),
		Overwrites:    both(func(s *simulation) *set { return &s.overwrites }),
		Removes:       both(func(s *simulation) *set { return &s.removes }),
		InPlace:       both(func(s *simulation) *set { return &s.inPlace }),
		Replaces:      expected.replaces.items,
		Transfers:     expected.transfers,
		ContentWrites: expected.fillings,
		Files:         len(expected.counted.items),
		foreseen:      expected.foreseen,
		Moves:         slices.Concat(expected.moves, failing.moves),
	}
	reach.Effects = r.withFiles(expected, folder, reach.Exact)
	return reach
}

// The tellings of an effect are the keys of its sentences for a number of files, and for a number that cannot be told.
type tellings struct{ counted, uncounted string }

var tellingsOf = map[string]tellings{
	"effect.deletes":     {"effect.deletesCounted", "effect.deletesUncounted"},
	"effect.moves":       {"effect.movesCounted", "effect.movesUncounted"},
	"effect.copies":      {"effect.copiesCounted", "effect.copiesUncounted"},
	"effect.writes":      {"effect.writesCounted", "effect.writesUncounted"},
	"effect.permissions": {"effect.permissionsCounted", "effect.permissionsUncounted"},
}

// withFiles returns the effects, each with its files where their names alone do not tell them.
// No sentence shows a pattern, since that means nothing to most people.
func (r Analysis) withFiles(s *simulation, folder string, exact bool) []chat.Effect {
	var effects []chat.Effect
	for _, effect := range r.Effects {
		key := effect.Phrase.Key
		list := effect.Phrase.Values["list"]
		if key == "effect.runs" && exact {
			continue // the simulation has seen into them
		}
		keys, countable := tellingsOf[key]
		tally := s.tallyOf(key)
		hasFolder := slices.ContainsFunc(tally.moves, func(move chat.Move) bool { return move.Folder })
		hasPattern := strings.ContainsAny(list, "*?[{$…") || strings.HasPrefix(list, "find ")
		if countable && (hasFolder || hasPattern || key == "effect.moves" || key == "effect.copies") {
			effect.Moves = tally.moves
			switch isKnown := r.legible && !tally.partial && !s.tree.unsure; {
			case isKnown && tally.files > 1, exact && hasPattern && tally.moves == nil:
				effect.Phrase = chat.NewPhrase(keys.counted, "number", strconv.Itoa(tally.files))
			case isKnown && tally.moves != nil:
				effect.Phrase = chat.NewPhrase(key, "list", fence.List(folder, tally.sources()))
			case hasPattern:
				effect.Phrase = chat.NewPhrase(keys.uncounted)
			}
		}
		effects = append(effects, effect)
	}
	if len(effects) == 0 {
		return r.Effects
	}
	return effects
}

func (t *tally) sources() (paths []string) {
	for _, move := range t.moves {
		paths = append(paths, move.From)
	}
	return paths
}
