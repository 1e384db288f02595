package shellscan

import (
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

// FileEffects is what a script would do to the files that are on the disk now. Its paths are absolute, with no links on
// their way.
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

	// forecastSteps holds the script's steps in the form that a forecast takes.
	forecastSteps []func(*forecast.Disk)
}

// Simulate applies to a forecast what the script is expected to do.
func (f FileEffects) Simulate(future *forecast.Disk) {
	for _, step := range f.forecastSteps {
		step(future)
	}
}

// FileEffects simulates the script as if it ran in a folder. It reads the disk as a forecast has it, and changes
// nothing.
func (a Analysis) FileEffects(folder string, base *forecast.Disk) FileEffects {
	if a.simulate == nil || a.OnlyReads {
		return FileEffects{Exact: a.OnlyReads, Effects: a.Effects}
	}
	expected := newSimulation(folder, base)
	a.simulate(expected)
	// In "mv *.jpg photos; rm *", a move that fails leaves the photos to be deleted.
	failing := newSimulation(folder, base)
	failing.stepsFail = true
	a.simulate(failing)

	both := func(pick func(*simulation) *set) []string {
		var all set
		all.add(pick(expected).items...)
		all.add(pick(failing).items...)
		return all.items
	}
	result := FileEffects{
		Exact:         a.understood && expected.isExact() && failing.isExact(),
		Changes:       both(func(s *simulation) *set { return &s.changes }),
		Overwrites:    both(func(s *simulation) *set { return &s.overwrites }),
		Removes:       both(func(s *simulation) *set { return &s.removes }),
		InPlace:       both(func(s *simulation) *set { return &s.inPlace }),
		Replaces:      expected.replaces.items,
		Transfers:     expected.transfers,
		ContentWrites: expected.contentWrites,
		Files:         len(expected.counted.items),
		forecastSteps: expected.forecastSteps,
		Moves:         slices.Concat(expected.moves, failing.moves),
	}
	result.Effects = a.withFiles(expected, folder, result.Exact)
	return result
}

// countPhrases are the keys of an effect's sentences for a known number of files, and for an unknown one.
type countPhrases struct{ counted, uncounted string }

var countPhrasesOf = map[string]countPhrases{
	"effect.deletes":     {"effect.deletesCounted", "effect.deletesUncounted"},
	"effect.moves":       {"effect.movesCounted", "effect.movesUncounted"},
	"effect.copies":      {"effect.copiesCounted", "effect.copiesUncounted"},
	"effect.writes":      {"effect.writesCounted", "effect.writesUncounted"},
	"effect.permissions": {"effect.permissionsCounted", "effect.permissionsUncounted"},
}

// withFiles returns the effects, each with its files where their names alone do not tell them.
// No sentence shows a pattern, since that means nothing to most people.
func (a Analysis) withFiles(s *simulation, folder string, exact bool) []chat.Effect {
	var effects []chat.Effect
	for _, effect := range a.Effects {
		key := effect.Phrase.Key
		list := effect.Phrase.Values["list"]
		if key == "effect.runs" && exact {
			// The simulation has accounted for these programs, so naming them adds nothing.
			continue
		}
		keys, countable := countPhrasesOf[key]
		tally := s.tallyOf(key)
		hasFolder := slices.ContainsFunc(tally.moves, func(move chat.Move) bool { return move.Folder })
		hasPattern := strings.ContainsAny(list, "*?[{$…") || strings.HasPrefix(list, "find ")
		if countable && (hasFolder || hasPattern || key == "effect.moves" || key == "effect.copies") {
			effect.Moves = tally.moves
			switch isKnown := a.understood && !tally.partial && !s.tree.unsure; {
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
		return a.Effects
	}
	return effects
}

func (t *tally) sources() (paths []string) {
	for _, move := range t.moves {
		paths = append(paths, move.From)
	}
	return paths
}
