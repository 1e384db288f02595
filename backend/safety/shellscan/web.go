package shellscan

import (
	"path"
	"slices"
	"strings"
)

// request notes what curl, wget or Invoke-WebRequest fetches and sends.
func (r *reader) request(c call) {
	o := requestOptionsOf(c.program)
	parsed := c.parse(o.all())
	var data []word
	for _, file := range parsed.of(o.uploads) {
		data = append(data, r.readOrInput(file, c))
	}
	for _, datum := range parsed.of(o.data) {
		if match := attachment().FindStringSubmatch(datum.value); match != nil && c.is("curl") {
			datum = r.readOrInput(datum.trimPrefix(match[1]), c)
		}
		data = append(data, datum)
	}
	for _, header := range parsed.of(o.headers) {
		if header.is(printed) && !credential().MatchString(header.text) {
			data = append(data, header)
		}
	}
	method := strings.ToLower(joined(parsed.of(o.methods)).value)
	sends := len(data) > 0 || method != "" && !inList("get head download", method)
	if sends && c.cmdlet && c.input.is(printed) {
		data = append(data, c.input)
	}

	urls := slices.Concat(parsed.of(o.addresses), parsed.operands)
	if len(urls) == 0 && !c.has("--version --help") {
		// The addresses come from a file or a pipe, so the host cannot be told.
		urls = []word{{}}
	}
	hostOf := c.hostReader()
	saves := c.is("wget") || c.has("-O --remote-name")
	for _, url := range urls {
		if file, local := strings.CutPrefix(url.value, "file:"); local {
			r.read(literal(file))
			continue
		}
		host := hostOf(url.text)
		if sends {
			r.send(host, data...)
		} else if host == "" {
			r.noteHost("")
		}
		r.fetch(url)
		if saves {
			r.files[r.placeOf(path.Base(url.value))] = word{taint: taint{marks: downloaded}}
		}
	}
	for _, file := range parsed.of(o.outputs) {
		r.write(file, word{taint: taint{marks: downloaded}})
	}
	if sends {
		// A lasting permission for fetching must not cover sending.
		r.prefixes.add("")
	}
}

var (
	// attachment matches curl's @file, name=@file and name=<file.
	attachment = lazyRegexp(`^([\w\[\]-]*=[@<]|@)`)
	credential = lazyRegexp(`(?i)authorization|api-?key|token`)
)

func (r *reader) readOrInput(file word, c call) word {
	if file.value == "-" {
		return c.input
	}
	file.text, _, _ = strings.Cut(file.text, ";type=")
	file.value, _, _ = strings.Cut(file.value, ";type=")
	return r.read(file)
}

// requestOptions are the options of a web client that take a value, by what the value is.
type requestOptions struct{ data, uploads, headers, outputs, addresses, methods, others string }

func (o requestOptions) all() string {
	return strings.Join([]string{o.data, o.uploads, o.headers, o.outputs, o.addresses, o.methods, o.others}, " ")
}

func requestOptionsOf(program string) requestOptions {
	switch program {
	case "curl":
		return requestOptions{
			data:      "-d -F --data --data-binary --data-raw --data-ascii --data-urlencode --form --form-string --json",
			uploads:   "-T --upload-file",
			headers:   "-H -A -b -e --header --user-agent --cookie --referer",
			outputs:   "-o --output",
			addresses: "-x --url --proxy",
			methods:   "-X --request",
			others: "-u -m -w -c -C -D -E -K -r --user --max-time --connect-timeout --retry --retry-delay " +
				"--write-out --cookie-jar --cacert --cert --key --config --resolve --connect-to --proto " +
				"--output-dir --limit-rate --max-redirs",
		}
	case "wget":
		return requestOptions{
			data:    "--post-data --body-data",
			uploads: "--post-file --body-file",
			headers: "-U --header --user-agent",
			outputs: "-O --output-document",
			methods: "--method",
			others:  "-P -i -o -t -T -l -A -R -e -w --directory-prefix --input-file --tries --timeout --user --password",
		}
	}
	return requestOptions{
		data:      "-body -form",
		uploads:   "-infile",
		headers:   "-headers -useragent",
		outputs:   "-outfile -destination",
		addresses: "-uri -source -proxy",
		methods:   "-method -transfertype",
		others: "-contenttype -timeoutsec -credential -erroraction -ea -websession -sessionvariable " +
			"-maximumredirection",
	}
}
