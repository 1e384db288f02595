// Package shellscan tells what a command line would do, and whether that looks
// harmful. It reads the command itself, never the model's account of it.
//
// Each shell's reader turns a script into calls, and hands them to [reader.run]
// in the order in which they would run. All else is common to both shells.
package shellscan

import (
	"cmp"
	"slices"

	"gander/backend/chat"
)

// An Analysis is what can be told about a script without running it.
type Analysis struct {
	// Effects come gravest first. There is always one.
	Effects []chat.Effect
	// Threats come gravest first. Ordinary work raises none.
	Threats []chat.Threat
	// Destinations leave out this computer's own addresses.
	Destinations []chat.Destination
	// OnlyReads is set if the script plainly only reads and prints, and raises no threat.
	OnlyReads bool
	// Changes counts the files that it changes, if all it does besides looking
	// is to create, copy, move or write files that it names, with no cd. Otherwise it is -1.
	Changes int
	// Sources are what those changes copy or move, as written.
	Sources []string
	// Prefix is the leading words for which an "always" could be given, or "" if none is safe.
	Prefix string

	// legible is set if all of the script could be read, and means what it seems to.
	legible bool
	play    func(*simulation)
}

// AnalyseBash reads a bash script.
func AnalyseBash(script string) Analysis {
	r := newReader()
	r.bash(script, word{})
	reading := r.reading()
	if !r.unclear {
		reading.play = func(s *simulation) { playBash(s, script) }
	}
	return reading
}

// ReadPowerShell reads a PowerShell script.
func ReadPowerShell(script string) Analysis {
	r := newReader()
	r.powerShell(script)
	reading := r.reading()
	reading.play = func(s *simulation) { playPowerShell(s, r.steps) }
	return reading
}

// A script beyond these limits is shown whole all the same, but is not summed up.
const (
	maxScriptBytes = 128 << 10
	// Each open bracket costs a parser kilobytes of stack, and an overflow cannot be recovered from.
	maxBrackets = 4000
	// So many commands inside one another are not written by accident.
	maxDepth = 8
	// Nested evals are each read again at every level around them, which multiplies.
	maxScripts = 100
	// Each use of a variable can double the text that there is to read.
	maxFilledBytes = 4 * maxScriptBytes
	// Each host of a call is sent each of its data, which multiplies too.
	maxSent = 10_000
)

// A reader gathers its findings while it goes through a script.
type reader struct {
	subjects     map[string]*set // by the key of their effect
	threats      []chat.Threat
	destinations map[string]*destination
	changed      set // one entry for each file
	sources      set
	prefixes     set
	steps        []step // in PowerShell

	acts      bool // it does more than look
	uncounted bool // it does more than change named files
	unclear   bool // a part could not be read
	subtle    bool // it uses syntax by which a harmless program could do more
	assigns   bool

	// What is known at the point that has been reached.
	variables map[string]word
	files     map[string]word // what the script has put in them
	folder    string          // where cd has led, or "" before any
	loops     int             // how many are around this point
	depth     int
	brackets  int // in PowerShell, counting the script itself

	scripts, filledBytes, sent int
}

func newReader() *reader {
	return &reader{
		subjects: map[string]*set{}, destinations: map[string]*destination{},
		variables: map[string]word{}, files: map[string]word{},
	}
}

// within reports whether the limits hold. Padding must not be a way past the patterns, so a breach is a threat.
func (r *reader) within(limits bool) bool {
	if !limits {
		r.unclear = true
		r.warn(chat.ThreatInjection, chat.RiskMedium, 0.3, chat.NewPhrase("threat.unchecked"))
	}
	return limits
}

func (r *reader) admits(script string) bool {
	r.scripts++
	return r.within(r.scripts <= maxScripts && len(script) <= maxScriptBytes)
}

// recall returns the text that a variable or a file is known to hold, or "".
func (r *reader) recall(held word) string {
	r.filledBytes += len(held.value)
	if !r.within(r.filledBytes <= maxFilledBytes) {
		return ""
	}
	return held.value
}

func (r *reader) reading() Analysis {
	risks := []chat.Risk{chat.RiskCritical, chat.RiskHigh, chat.RiskMedium, chat.RiskLow}
	slices.SortStableFunc(r.threats, func(a, b chat.Threat) int {
		return cmp.Or(slices.Index(risks, a.Risk)-slices.Index(risks, b.Risk), cmp.Compare(b.Confidence, a.Confidence))
	})
	reading := Analysis{Effects: r.effects(), Threats: r.threats, Destinations: r.reached(), Changes: -1}
	reading.legible = !r.unclear && !r.subtle
	if !reading.legible || len(r.threats) > 0 {
		return reading
	}
	reading.OnlyReads = !r.acts
	if !r.uncounted && (r.folder == "" || len(r.changed.items) == 0) {
		reading.Changes = len(r.changed.items)
		reading.Sources = r.sources.items
	}
	if len(r.prefixes.items) == 1 && !r.assigns {
		reading.Prefix = r.prefixes.items[0]
	}
	return reading
}
