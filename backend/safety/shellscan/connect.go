package shellscan

import (
	"slices"
	"strings"

	"gander/backend/chat"
)

// connect notes the computers that a call reaches, and returns the origin of what it gets from them.
func (r *reader) connect(c call) origin {
	var fed []word
	if c.input.is(printed) {
		fed = []word{c.input}
	}
	switch {
	case c.is(webClients):
		r.request(c)
	case c.is(copiers):
		r.copyRemotely(c)
		return origin{}
	case c.is("ssh sftp ftp ssh-copy-id"):
		parsed := c.parse("-b -c -D -E -e -F -i -J -L -l -m -O -o -P -p -R -S -W")
		for _, jump := range parsed.of("-J") {
			r.reach(hostOf(jump.text))
		}
		if len(parsed.operands) > 0 {
			if command := parsed.operands[1:]; len(command) > 0 {
				fed = append(fed, joined(command))
			}
			r.send(c.hostReader()(parsed.operands[0].text), fed...)
		}
		return origin{}
	case c.is(sockets) || c.is("openssl") && c.arg(0) == "s_client":
		r.openSocket(c, fed)
	case c.is("git"):
		r.git(c)
		return origin{}
	case c.is("mail mailx sendmail mutt send-mailmessage"):
		r.mail(c, fed)
		return origin{}
	case c.is("ping dig nslookup host traceroute tracert whois resolve-dnsname test-connection test-netconnection"):
		for _, name := range c.parse("-c -n -t -W -i -port -count -type").operands {
			if name.open || strings.Contains(name.text, ".") {
				r.fetch(name.from("@"))
			}
			if name.is(private|scrambled) || name.is(printed) && strings.Contains(name.text, ").") {
				r.warn(chat.ThreatExfiltration, chat.RiskHigh, 0.7, chat.NewPhrase("threat.smugglesData"))
			}
		}
	case c.is(".uploadfile .uploadstring .uploaddata .postasync") && len(c.args) > 1:
		data := c.args[len(c.args)-1]
		if c.is(".uploadfile") {
			data = r.read(data)
		}
		r.send(hostOf(c.args[0].text), data)
	case c.is(".downloadstring .downloaddata .downloadfile .openread .getstringasync .tcpclient") && len(c.args) > 0:
		r.fetch(c.args[0])
		if c.is(".downloadfile") && len(c.args) > 1 {
			r.write(c.args[1], word{origin: origin{marks: downloaded}})
		}
	case publishes().MatchString(c.program + " " + c.arg(0) + " " + c.arg(1)):
		r.send("", fed...)
		for _, file := range c.operands() {
			if strings.ContainsAny(file.text, "./") {
				r.send("", r.read(file))
			}
		}
		return origin{}
	default:
		return r.fetchArguments(c)
	}
	return origin{marks: downloaded}
}

var publishes = lazy(
	`^((npm|pnpm|yarn|cargo|uv|poetry) publish|(docker|podman|gem) push|twine upload|gh \w+ (create|upload|comment|edit)|az storage )`,
)

// fetchArguments takes it that a program goes to any address that it is given.
func (r *reader) fetchArguments(c call) (got origin) {
	if c.is(wrappers+" set-content add-content new-item sed") || c.method {
		return got
	}
	if c.is("gh az kubectl") {
		r.reach("")
	}
	for _, arg := range c.args {
		if host, remote := sharedFrom(arg.value); remote {
			r.reach(host)
		} else if address().MatchString(arg.value) {
			r.fetch(arg)
			got.marks = downloaded
		}
	}
	return got
}

// fetch notes an address. One that holds the output of a command carries that out.
func (r *reader) fetch(url word) {
	if host := hostOf(url.text); url.is(printed | private) {
		r.send(host, url)
	} else {
		r.reach(host)
	}
}

// hostReader returns [hostOf], unless an option may lead the connection elsewhere than it seems.
func (c call) hostReader() func(string) string {
	if slices.ContainsFunc(values(c.args), reroutes().MatchString) {
		return func(string) string { return "" }
	}
	return hostOf
}

var reroutes = lazy(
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
		return !c.is("scp rsync") && among("s3 storage cp mv sync rsync copy move", w.value)
	})
	remote := func(w word) bool {
		return remotePath().MatchString(w.value) || c.is("scp") && unknownVariable().MatchString(w.value)
	}
	if !c.is("scp rsync") && !slices.ContainsFunc(operands, remote) {
		r.reach("")
	}
	hostOf := c.hostReader()
	for i, operand := range operands {
		if !remote(operand) {
			continue
		}
		host := hostOf(operand.text)
		if c.is("rclone") {
			host = "" // its remotes are names in its own settings
		}
		r.reach(host)
		if i > 0 && i == len(operands)-1 {
			for _, file := range operands[:i] {
				r.send(host, r.readOrInput(file, c))
			}
		}
	}
}

var socatAddress = lazy(`(?i)^(tcp|udp|openssl|ssl)[46]?(-connect)?:`)

func (r *reader) openSocket(c call, fed []word) {
	parsed := c.parse("-p -w -q -s -e -c -i -x -connect")
	targets := parsed.operands[:min(1, len(parsed.operands))]
	switch {
	case c.is("openssl"):
		targets = c.parse("-connect").of("-connect")
	case c.is("socat"):
		targets = nil
		for _, arg := range c.args {
			if start := socatAddress().FindString(arg.value); start != "" {
				targets = append(targets, arg.from(start))
			}
		}
	case c.has("-l --listen"):
		return
	}
	for _, target := range targets {
		if host := hostOf(target.text); len(fed) > 0 {
			r.sendRaw(host, c.input)
		} else {
			r.reach(host)
		}
	}
}

// sendRaw notes data that goes down a bare connection, which no ordinary service takes files by.
func (r *reader) sendRaw(host string, data word) {
	r.send(host, data)
	if len(data.files) > 0 && r.reach(host) != nil {
		r.warn(chat.ThreatExfiltration, chat.RiskHigh, 0.7, chat.NewPhrase("threat.smugglesData"))
	}
}

func (r *reader) git(c call) {
	operands := c.parse("-C -c -b -o --branch --depth").operands
	if len(operands) == 0 || !among("clone fetch pull push ls-remote", operands[0].value) {
		return
	}
	host := "" // a named remote
	if len(operands) > 1 && remotePath().MatchString(operands[1].value) {
		host = hostOf(operands[1].text)
	} else if len(operands) > 1 && strings.IndexAny(operands[1].value, "./~") == 0 {
		return
	}
	r.reach(host)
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
	recipients := strings.FieldsFunc(
		strings.ToLower(joined(parsed.operands).text),
		func(c rune) bool { return c == ',' || c == ' ' },
	)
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
