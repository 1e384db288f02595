package command

import "gander/backend/chat"

// A Reading is what can be told about a script without running it.
type Reading struct {
	// Effects come gravest first. There is always one.
	Effects []chat.Effect
	// Threats come gravest first. Ordinary work raises none.
	Threats      []chat.Threat
	Destinations []chat.Destination
	// Looks is set if the script plainly only reads and prints.
	Looks bool
	// Changes counts the files that it changes, if all it does besides looking
	// is to create, copy, move or write files that it names. Otherwise it is -1.
	Changes int
	// Names are the operands of those changes, as written. It is nil if the script changes folder.
	Names []string
	// Prefix is the leading words for which an "always" could be given, or "" if none is safe.
	Prefix string
}

// ReadBash reads a bash script.
func ReadBash(script string) Reading { return Reading{Effects: BashEffects(script), Changes: -1} }

// ReadPowerShell reads a PowerShell script.
func ReadPowerShell(script string) Reading {
	return Reading{Effects: PowerShellEffects(script), Changes: -1}
}
