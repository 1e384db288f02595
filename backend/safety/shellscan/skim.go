package shellscan

import (
	"strings"

	"gander/backend/chat"
)

// Code in other languages is only skimmed, for a few telling pairs of words.
var (
	codeConnects = lazyRegexp(
		`(?i)urlopen|urlretrieve|requests\.\w+\(|httpx\.|\bfetch\(|https?\W{0,3}\.(get|request)\(|` +
			`net::http|lwp::|file_get_contents\(.http|open-uri`,
	)
	codeSends   = lazyRegexp(`(?i)\.(post|put|patch)\b|\bdata=|\bbody:`)
	codeSocket  = lazyRegexp(`(?i)socket|fsockopen|require\(.net.\)`)
	codeShell   = lazyRegexp(`/bin/(ba|z)?sh|\bsh -i|pty\.spawn|dup2|cmd\.exe`)
	codeRuns    = lazyRegexp(`(^|[^.\w])(exec|eval)\b`, `os\.system\(`)
	codeDecodes = lazyRegexp(`(?i)b64decode|base64_decode|decode_?base64|decode64|atob\(|fromhex|.base64.\)`)
	codeDeletes = lazyRegexp(
		`(?:rmtree|rmSync|rm_rf|remove_tree)\((?:[\w.]+\()*r?["']([^"']*)["']\s*\)*\s*(?:$|[;\n]|, *(?:\{|\w+=))`,
	)
	codeDumps   = lazyRegexp(`(os\.environ|process\.env)\s*[),]`)
	codeCommand = lazyRegexp(`(?:system|popen|execSync|do shell script)\s*\(?\s*(?:"([^"]+)"|'([^']+)')`)
	codeString  = lazyRegexp(`"([^"\n]*)"|'([^'\n]*)'`)
)

// skim looks for threats and hosts in code that an interpreter runs, and returns what is known of its output.
func (r *reader) skim(code string, input word) (output word) {
	connects := codeConnects().MatchString(code)
	runs := codeRuns().MatchString(code)
	switch {
	case codeSocket().MatchString(code) && codeShell().MatchString(code):
		r.opensRemoteControl()
	case runs && (connects || input.is(downloaded)):
		r.runsDownload()
	case runs && codeDecodes().MatchString(code):
		r.hidesCode()
	case strings.Contains(code, "with administrator privileges"), strings.Contains(code, "setuid(0)"):
		r.addThreat(chat.ThreatPrivilege, chat.RiskHigh, 0.9, chat.NewPhrase("threat.administrator"))
	}
	for _, match := range codeCommand().FindAllStringSubmatch(code, maxScripts) {
		r.bash(match[1]+match[2], word{})
	}
	for _, match := range codeDeletes().FindAllStringSubmatch(code, -1) {
		if vital(r.placeOf(match[1])) {
			r.deletesVital(match[1])
		}
	}
	var hosts set
	var read word
	if dump := codeDumps().FindStringSubmatch(code); dump != nil {
		read.taint = taint{marks: private, files: dump[1:]}
	}
	for _, match := range codeString().FindAllStringSubmatch(code, -1) {
		switch text := match[1] + match[2]; {
		case address().MatchString(text):
			hosts.add(hostOf(text))
		case strings.Contains(text, "/") && holdsSecrets(r.placeOf(text)):
			read.merge(r.read(literal(text)).taint)
		}
	}
	if !connects {
		return read
	}
	if len(hosts.items) == 0 {
		hosts.add("")
	}
	sends := codeSends().MatchString(code)
	for _, host := range hosts.items {
		r.noteHost(host)
		if sends {
			r.send(host, read)
		}
	}
	output.marks = downloaded
	return output
}
