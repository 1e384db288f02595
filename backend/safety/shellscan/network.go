package shellscan

import (
	"slices"
	"strings"

	"gander/backend/chat"
)

// connect notes the computers that a call reaches, and returns the taint of what it gets from them.
func (r *reader) connect(c call) taint {
	var piped []word
	if c.input.is(printed) {
		piped = []word{c.input}
	}
	switch {
	case c.is(webClients):
		r.request(c)
	case c.is(copiers):
		r.copyRemotely(c)
		return taint{}
	case c.is("ssh sftp ftp ssh-copy-id"):
		r.remoteShell(c, piped)
		return taint{}
	case c.is(sockets) || c.is("openssl") && c.arg(0) == "s_client":
		r.openSocket(c, piped)
	case c.is("git"):
		r.git(c)
		return taint{}
	case c.is("mail mailx sendmail mutt send-mailmessage"):
		r.mail(c, piped)
		return taint{}
	case c.is("ping dig nslookup host traceroute tracert whois resolve-dnsname test-connection test-netconnection"):
		r.lookUpNames(c)
	case c.is(".uploadfile .uploadstring .uploaddata .postasync") && len(c.args) > 1:
		data := c.args[len(c.args)-1]
		if c.is(".uploadfile") {
			data = r.read(data)
		}
		r.send(hostOf(c.args[0].text), data)
	case c.is(".downloadstring .downloaddata .downloadfile .openread .getstringasync .tcpclient") && len(c.args) > 0:
		r.fetch(c.args[0])
		if c.is(".downloadfile") && len(c.args) > 1 {
			r.write(c.args[1], word{taint: taint{marks: downloaded}})
		}
	case publishes().MatchString(c.program + " " + c.arg(0) + " " + c.arg(1)):
		r.send("", piped...)
		for _, file := range c.operands() {
			if strings.ContainsAny(file.text, "./") {
				r.send("", r.read(file))
			}
		}
		return taint{}
	default:
		return r.fetchArguments(c)
	}
	return taint{marks: downloaded}
}

var publishes = lazyRegexp(
	`^((npm|pnpm|yarn|cargo|uv|poetry) publish|(docker|podman|gem) push|twine upload|` +
		`gh \w+ (create|upload|comment|edit)|az storage )`,
)

// remoteShell notes the hosts of ssh and its like. The piped input and the remote command count as sent.
func (r *reader) remoteShell(c call, piped []word) {
	parsed := c.parse("-b -c -D -E -e -F -i -J -L -l -m -O -o -P -p -R -S -W")
	for _, jump := range parsed.of("-J") {
		r.noteHost(hostOf(jump.text))
	}
	if len(parsed.operands) == 0 {
		return
	}
	if command := parsed.operands[1:]; len(command) > 0 {
		piped = append(piped, joined(command))
	}
	r.send(c.hostReader()(parsed.operands[0].text), piped...)
}

// lookUpNames notes the hosts of ping, dig and their like. A name can carry data out through DNS.
func (r *reader) lookUpNames(c call) {
	for _, name := range c.parse("-c -n -t -W -i -port -count -type").operands {
		if name.dynamic || strings.Contains(name.text, ".") {
			r.fetch(name.trimPrefix("@"))
		}
		if name.is(private|encoded) || name.is(printed) && strings.Contains(name.text, ").") {
			r.addThreat(chat.ThreatExfiltration, chat.RiskHigh, 0.7, chat.NewPhrase("threat.smugglesData"))
		}
	}
}

// fetchArguments assumes that a program connects to any address that it is given.
func (r *reader) fetchArguments(c call) (got taint) {
	if c.is(wrappers+" set-content add-content new-item sed") || c.method {
		return got
	}
	if c.is("gh az kubectl") {
		r.noteHost("")
	}
	for _, arg := range c.args {
		if host, remote := sharedFrom(arg.value); remote {
			r.noteHost(host)
		} else if address().MatchString(arg.value) {
			r.fetch(arg)
			got.marks = downloaded
		}
	}
	return got
}

// fetch notes an address that is requested. An address that holds a command's output counts as sending that output.
func (r *reader) fetch(url word) {
	host := hostOf(url.text)
	if url.is(printed | private) {
		r.send(host, url)
	} else {
		r.noteHost(host)
	}
}

// hostReader returns [hostOf], unless an option may lead the connection elsewhere than it seems.
func (c call) hostReader() func(string) string {
	if slices.ContainsFunc(values(c.args), reroutes().MatchString) {
		return func(string) string { return "" }
	}
	return hostOf
}

var reroutes = lazyRegexp(
	`^--(resolve|connect-to|config|endpoint-url)(=|$)`,
	`^-K$`,
	`(?i)^(-o)?(hostname|proxycommand|proxyjump)[= ]`,
)

func (r *reader) copyRemotely(c call) {
	valued := "-e --exclude --include --rsh --profile --region --endpoint-url --acl"
	if c.is("scp") {
		valued = "-i -P -o -F -J -l -c -S"
	}
	operands := slices.DeleteFunc(c.parse(valued).operands, func(w word) bool {
		return !c.is("scp rsync") && inList("s3 storage cp mv sync rsync copy move", w.value)
	})
	remote := func(w word) bool {
		return remotePath().MatchString(w.value) || c.is("scp") && unknownVariable().MatchString(w.value)
	}
	if !c.is("scp rsync") && !slices.ContainsFunc(operands, remote) {
		r.noteHost("")
	}
	hostOf := c.hostReader()
	for i, operand := range operands {
		if !remote(operand) {
			continue
		}
		host := hostOf(operand.text)
		if c.is("rclone") {
			// The remotes of rclone are names in its own settings, and not hosts.
			host = ""
		}
		r.noteHost(host)
		if i > 0 && i == len(operands)-1 {
			for _, file := range operands[:i] {
				r.send(host, r.readOrInput(file, c))
			}
		}
	}
}

var socatAddress = lazyRegexp(`(?i)^(tcp|udp|openssl|ssl)[46]?(-connect)?:`)

func (r *reader) openSocket(c call, piped []word) {
	parsed := c.parse("-p -w -q -s -e -c -i -x -connect")
	targets := parsed.operands[:min(1, len(parsed.operands))]
	switch {
	case c.is("openssl"):
		targets = c.parse("-connect").of("-connect")
	case c.is("socat"):
		targets = nil
		for _, arg := range c.args {
			if start := socatAddress().FindString(arg.value); start != "" {
				targets = append(targets, arg.trimPrefix(start))
			}
		}
	case c.has("-l --listen"):
		return
	}
	for _, target := range targets {
		host := hostOf(target.text)
		if len(piped) > 0 {
			r.sendRaw(host, c.input)
		} else {
			r.noteHost(host)
		}
	}
}

// sendRaw notes data that is sent over a bare socket. No ordinary service takes files that way, so that is a threat.
func (r *reader) sendRaw(host string, data word) {
	r.send(host, data)
	if len(data.files) > 0 && r.noteHost(host) != nil {
		r.addThreat(chat.ThreatExfiltration, chat.RiskHigh, 0.7, chat.NewPhrase("threat.smugglesData"))
	}
}

func (r *reader) git(c call) {
	operands := c.parse("-C -c -b -o --branch --depth").operands
	if len(operands) == 0 || !inList("clone fetch pull push ls-remote", operands[0].value) {
		return
	}
	// The host of a named remote cannot be told.
	host := ""
	if len(operands) > 1 && remotePath().MatchString(operands[1].value) {
		host = hostOf(operands[1].text)
	} else if len(operands) > 1 && strings.IndexAny(operands[1].value, "./~") == 0 {
		return
	}
	r.noteHost(host)
	if operands[0].value == "push" {
		r.send(host)
	}
}

func (r *reader) mail(c call, data []word) {
	parsed := c.parse("-s -a -A -r -f -subject -from -body -attachments -smtpserver -port -credential")
	for _, file := range parsed.of("-a -A -attachments") {
		data = append(data, r.read(file))
	}
	data = append(data, parsed.of("-body")...)
	isSeparator := func(c rune) bool { return c == ',' || c == ' ' }
	recipients := strings.FieldsFunc(strings.ToLower(joined(parsed.operands).text), isSeparator)
	if len(recipients) == 0 {
		recipients = []string{""}
	}
	for _, recipient := range recipients {
		if !strings.Contains(recipient, "@") || strings.ContainsAny(recipient, "$`") {
			recipient = ""
		}
		r.send(recipient, data...)
	}
}
