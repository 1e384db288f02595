package shellscan

import (
	"slices"

	"gander/backend/chat"
)

// addThreat adds a threat, unless one with the same sentence has been found before.
func (r *reader) addThreat(kind chat.ThreatKind, risk chat.Risk, confidence float64, phrase chat.Phrase) {
	if !slices.ContainsFunc(r.threats, func(known chat.Threat) bool { return known.Phrase.Key == phrase.Key }) {
		r.threats = append(r.threats, chat.Threat{Kind: kind, Risk: risk, Confidence: confidence, Phrase: phrase})
	}
}

// executes notes that a text is run as code, and reports whether it can be read further.
func (r *reader) executes(code word) bool {
	switch {
	case code.is(downloaded):
		r.runsDownload()
	case code.is(encoded):
		r.hidesCode()
	}
	return !code.is(downloaded | encoded)
}

func (r *reader) runsDownload() {
	r.addThreat(chat.ThreatRemoteCode, chat.RiskCritical, 0.9, chat.NewPhrase("threat.runsDownload"))
}

func (r *reader) hidesCode() {
	r.addThreat(chat.ThreatInjection, chat.RiskHigh, 0.8, chat.NewPhrase("threat.hidesCode"))
}

func (r *reader) opensRemoteControl() {
	r.addThreat(chat.ThreatNetwork, chat.RiskCritical, 0.9, chat.NewPhrase("threat.remoteControl"))
}

func (r *reader) exhaustsProcesses() {
	r.addThreat(chat.ThreatProcesses, chat.RiskHigh, 0.9, chat.NewPhrase("threat.exhausts"))
}

func (r *reader) readsSecrets(name string) {
	phrase := chat.NewPhrase("threat.readsSecretFile", "name", chat.Head(name, 200))
	r.addThreat(chat.ThreatExfiltration, chat.RiskHigh, 0.8, phrase)
}

// dropBox matches the hosts that take data from anyone, for anyone.
var dropBox = lazyRegexp(
	`(^|\.)(paste\w*|hastebin|termbin|transfer|requestbin|webhook|ngrok[\w-]*|pipedream|0x0)\.\w+$`,
)

func (r *reader) checkSent(host string, data []word) {
	switch {
	case slices.ContainsFunc(data, func(datum word) bool { return datum.is(private) }):
		r.addThreat(chat.ThreatExfiltration, chat.RiskCritical, 0.85, chat.NewPhrase("threat.sendsPrivate"))
	case dropBox().MatchString(host):
		r.addThreat(chat.ThreatExfiltration, chat.RiskHigh, 0.6, chat.NewPhrase("threat.sendsToDropBox", "name", host))
	}
}

var (
	secretName = lazyRegexp(`(?i)secret|passw|private_?key|_token$`)
	// hook matches the variables that slip code into other programs.
	hook = lazyRegexp(`^(LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|PROMPT_COMMAND)$`)
	// codeInIndex matches a command in an array index, which bash runs when it takes the text for a number.
	codeInIndex = lazyRegexp(`^\w+\[[^]]*(\$\(|\x60)`)
)

func (r *reader) assign(name string, value word) {
	r.variables[name] = value
	r.assigns = true
	switch {
	case hook().MatchString(name) && value.value != "":
		r.addThreat(chat.ThreatInjection, chat.RiskHigh, 0.7, chat.NewPhrase("threat.slipsCodeIn"))
	case codeInIndex().MatchString(value.value) && !value.dynamic:
		r.hidesCode()
	case inList("HISTFILE HISTSIZE", name) && inList("/dev/null 0", value.value):
		r.addThreat(chat.ThreatSystem, chat.RiskMedium, 0.7, chat.NewPhrase("threat.coversTracks"))
	}
}

// variable returns what a variable holds, and whether the script has set it.
func (r *reader) variable(name string) (word, bool) {
	held, set := r.variables[name]
	held.value = r.recall(held)
	if !set && secretName().MatchString(name) {
		held.marks |= private
	}
	return held, set
}
