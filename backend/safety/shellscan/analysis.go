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
	// Changes counts the files that the script changes, if all that it does besides reading is to create, copy, move or
	// write files that it names, with no cd. Otherwise it is -1.
	Changes int
	// Sources are what those changes copy or move, as written.
	Sources []string
	// Prefix is the leading words for which the user could give a lasting permission, or "" if none is safe.
	Prefix string

	// understood is set if all of the script could be parsed, and means what it seems to.
	understood bool
	// simulate runs the script's steps in a simulation. It is nil if the script could not be parsed.
	simulate func(*simulation)
}

// AnalyseBash reads a bash script.
func AnalyseBash(script string) Analysis {
	r := newReader()
	r.bash(script, word{})
	analysis := r.analysis()
	if !r.unparsed {
		analysis.simulate = func(s *simulation) { simulateBash(s, script) }
	}
	return analysis
}

// AnalysePowerShell reads a PowerShell script.
func AnalysePowerShell(script string) Analysis {
	r := newReader()
	r.powerShell(script)
	analysis := r.analysis()
	analysis.simulate = func(s *simulation) { simulatePowerShell(s, r.steps) }
	return analysis
}

// A script beyond these limits is still shown whole to the user, but is not summed up.
const (
	maxScriptBytes = 128 << 10
	// maxBrackets protects the stack. Each open bracket costs a parser kilobytes, and an overflow ends the process.
	maxBrackets = 4000
	// maxDepth limits commands inside one another. Nobody nests more by accident.
	maxDepth = 8
	// maxScripts limits inner scripts, since nested evals are read again at every level around them.
	maxScripts = 100
	// maxFilledBytes limits expansion, since each use of a variable can double the text that there is to read.
	maxFilledBytes = 4 * maxScriptBytes
	// maxSent limits the pairs of host and data, since each host of a call is sent all of its data.
	maxSent = 10_000
)

// A reader gathers its findings while it goes through a script. It is common to both shells.
type reader struct {
	// subjects holds the files or programs that each effect names, by the effect's key.
	subjects     map[string]*set
	threats      []chat.Threat
	destinations map[string]*destination
	// changed has one entry for each file that is changed.
	changed  set
	sources  set
	prefixes set
	// steps holds a PowerShell script's steps, for the simulation.
	steps []step

	// acts is set if the script does more than read and print.
	acts bool
	// uncounted is set if the script does more than change files that it names.
	uncounted bool
	// unparsed is set if a part of the script could not be read.
	unparsed bool
	// ambiguous is set if the script uses syntax by which a harmless program could do more than it seems to.
	ambiguous bool
	// assigns is set if the script sets a variable.
	assigns bool

	// The next fields hold what is known at the point that has been reached.
	variables map[string]word
	// files holds what the script has put into each file, by its place.
	files map[string]word
	// folder is where cd has led, or "" before any cd.
	folder string
	// loops and depth count the loops and the wrapping commands around this point.
	loops, depth int
	// brackets counts the PowerShell brackets around this point, and one more for the script itself.
	brackets int

	// These counters are compared with the limits above.
	scripts, filledBytes, sent int
}

func newReader() *reader {
	return &reader{
		subjects:     map[string]*set{},
		destinations: map[string]*destination{},
		variables:    map[string]word{},
		files:        map[string]word{},
	}
}

// checkLimit returns holds, which says whether a limit is kept. Padding must not be a way past the threat patterns, so
// going over a limit is a threat itself.
func (r *reader) checkLimit(holds bool) bool {
	if !holds {
		r.unparsed = true
		r.addThreat(chat.ThreatInjection, chat.RiskMedium, 0.3, chat.NewPhrase("threat.unchecked"))
	}
	return holds
}

// admits counts one more script, and reports whether it is within the limits.
func (r *reader) admits(script string) bool {
	r.scripts++
	return r.checkLimit(r.scripts <= maxScripts && len(script) <= maxScriptBytes)
}

// recall returns the text that a variable or a file is known to hold, or "".
func (r *reader) recall(held word) string {
	r.filledBytes += len(held.value)
	if !r.checkLimit(r.filledBytes <= maxFilledBytes) {
		return ""
	}
	return held.value
}

// analysis sums up the findings.
func (r *reader) analysis() Analysis {
	risks := []chat.Risk{chat.RiskCritical, chat.RiskHigh, chat.RiskMedium, chat.RiskLow}
	slices.SortStableFunc(r.threats, func(a, b chat.Threat) int {
		return cmp.Or(slices.Index(risks, a.Risk)-slices.Index(risks, b.Risk), cmp.Compare(b.Confidence, a.Confidence))
	})
	analysis := Analysis{Effects: r.effects(), Threats: r.threats, Destinations: r.destinationList(), Changes: -1}
	analysis.understood = !r.unparsed && !r.ambiguous
	if !analysis.understood || len(r.threats) > 0 {
		return analysis
	}
	analysis.OnlyReads = !r.acts
	if !r.uncounted && (r.folder == "" || len(r.changed.items) == 0) {
		analysis.Changes = len(r.changed.items)
		analysis.Sources = r.sources.items
	}
	if len(r.prefixes.items) == 1 && !r.assigns {
		analysis.Prefix = r.prefixes.items[0]
	}
	return analysis
}
