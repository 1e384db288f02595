package shellscan

import (
	"path"
	"slices"
	"strings"
)

// A taint tells where a text came from. It follows the text through pipes, substitutions, variables and files.
type taint struct {
	marks mark
	// files names the first few files that went into the text.
	files []string
}

// A mark is one bit of a taint.
type mark uint

const (
	// printed marks the output of any command.
	printed mark = 1 << iota
	// downloaded marks text from another computer.
	downloaded
	// encoded marks the output of an encoder or a decoder.
	encoded
	// private marks keys, or personal files in bulk.
	private
	// vitalListing marks the names of all files in a vital folder.
	vitalListing
	// keyFiles marks the names of files that hold keys.
	keyFiles
	// record marks a PowerShell object whose properties can stand for a cmdlet's parameters.
	record
	// everyProcess marks the unfiltered list of running programs.
	everyProcess
	// interactive marks the output of a shell that waits for commands.
	interactive
	// computed marks PowerShell text that is worked out, and so could be a path on another computer.
	computed
)

const maxTaintFiles = 20

// is reports whether the taint has any of these marks.
func (t taint) is(marks mark) bool { return t.marks&marks != 0 }

// merge adds another taint to this one.
func (t *taint) merge(other taint) {
	t.marks |= other.marks
	for _, file := range other.files {
		if len(t.files) < maxTaintFiles && !slices.Contains(t.files, file) {
			t.files = append(slices.Clip(t.files), file)
		}
	}
}

// output returns what is known of a call's output. All that goes into a call may come out again, and so taints it.
func (r *reader) output(c call) word {
	output := word{taint: c.input.taint}
	// The arguments of these cmdlets only select and order, and do not reach the output.
	if !c.is("where sort") || !c.cmdlet {
		output.merge(joined(c.args).taint)
	}
	for _, file := range c.reads() {
		output.merge(r.read(file).taint)
	}
	if output.is(keyFiles) && c.is("cat cp tar zip base64 compress-archive") {
		r.readsSecrets(strings.Join(output.files, ", "))
		output.marks |= private
	}
	output.marks |= printed
	switch {
	case c.is("echo printf"):
		output.value = joined(c.operands()).value
	case c.is("cat tee") && c.input.is(printed):
		output.value = c.input.value
	case c.is("base64 base32 xxd rev openssl uudecode .frombase64string .tobase64string"),
		c.is("tr") && rotation().MatchString(c.arg(0)+" "+c.arg(1)):
		output.marks |= encoded
	case c.is("env printenv set export") && len(c.args) == 0,
		c.is("ls") && strings.HasPrefix(strings.ToLower(c.arg(0)), "env:"),
		c.is("history pbpaste get-clipboard"):
		output.merge(taint{marks: private, files: []string{c.name.text}})
	case c.is(shells) && len(c.operands()) == 0:
		output.marks |= interactive
	case c.is("ps get-service get-ciminstance get-wmiobject") && c.cmdlet && len(c.args) > 0:
		output.value = joined(c.operands()).value
	case c.is("join-path"):
		output.value = strings.Join(values(c.operands()), `\`)
	case c.is(".getfolderpath"):
		output.value = knownFolder(c.arg(0))
	case c.is("import-csv convertfrom-csv convertfrom-json"):
		output.marks |= record
	case c.is("ps") && (c.cmdlet || !c.has("-p -C")), c.is("pgrep") && inList(". .*", c.arg(0)):
		output.marks |= everyProcess
	case c.is("grep head where") || c.is("awk") && strings.ContainsAny(c.arg(0), "/=~>"):
		output.marks &^= everyProcess | vitalListing
	case c.is("ls find") && r.listsVitalFolder(c):
		output.merge(taint{marks: vitalListing, files: texts(c.roots())})
	}
	if c.is("ls find") && slices.ContainsFunc(slices.Concat(c.roots(), c.parse(nameTests).of(nameTests)), r.isSecret) {
		output.merge(taint{marks: keyFiles, files: texts(c.roots())})
	}
	if c.is("echo printf") && escapes().MatchString(output.value) {
		output.marks |= encoded
	}
	if c.powerShell && !c.is("ls get-item pwd resolve-path where sort select") {
		output.marks |= computed
	}
	return output
}

const nameTests = "-name -iname -path -filter -include"

func (r *reader) isSecret(file word) bool { return holdsSecrets(r.placeOf(file.value)) }

var (
	rotation = lazyRegexp(`(?i)n-za-m`)
	escapes  = lazyRegexp(`(\\x[[:xdigit:]]{2}|\\[01]\d\d){2}`)
)

// nonReaders are programs that do not print the content of the files that they are given.
const nonReaders = "echo printf write-host ls cd stat test [ du find mkdir touch new-item chmod chown icacls rm git " +
	"test-path get-item join-path tee set-content add-content out-file ssh ssh-add ssh-keygen ssh-copy-id " +
	"basename dirname .downloadfile"

// reads returns the arguments that may name a file which the call reads.
func (c call) reads() []word {
	switch {
	case c.is(nonReaders),
		c.is(wrappers),
		c.is(shells),
		c.is(webClients),
		c.is(copiers),
		c.cmdlet && c.is(printingCmdlets+" foreach"):
		return nil
	case c.is("grep egrep rg sed awk jq"):
		parsed := c.parse("-e -A -B -C -m --include --exclude --exclude-dir -pattern -path -literalpath")
		if len(parsed.of("-e -pattern")) == 0 && len(parsed.operands) > 0 {
			parsed.operands = parsed.operands[1:]
		}
		return append(parsed.operands, parsed.of("-path -literalpath")...)
	case c.is("cp mv"):
		return c.files().sources
	case c.is("dd"):
		return c.settings("if=")
	case c.is("head tail cut sort"):
		return c.parse("-n -c -d -f -k -t").operands
	case c.is("tar"):
		return c.tarArguments().operands
	}
	parsed := c.parse("--exclude --kubeconfig --key-file --private-key -path -literalpath")
	return append(parsed.operands, parsed.of("-path -literalpath")...)
}

func (c call) tarArguments() arguments {
	// The first options of tar need no dash.
	if len(c.args) > 0 && !c.args[0].isOption() {
		c.args = slices.Concat([]word{literal("-" + c.arg(0))}, c.args[1:])
	}
	return c.parse("-f --file --exclude")
}

// settings returns the values of arguments such as dd's "of=a".
func (c call) settings(start string) (values []word) {
	for _, arg := range c.args {
		if strings.HasPrefix(arg.value, start) {
			values = append(values, arg.trimPrefix(start))
		}
	}
	return values
}

// read notes that a file is read, and returns what is known of its contents.
func (r *reader) read(file word) word {
	place := r.placeOf(file.value)
	contents := r.files[place]
	contents.merge(taint{marks: file.marks | printed, files: file.files})
	if file.value != "-" && file.value != "" {
		contents.merge(taint{files: []string{file.text}})
	}
	if holdsSecrets(place) {
		r.readsSecrets(file.text)
	}
	if holdsSecrets(place) || personal().MatchString(place) {
		contents.marks |= private
	}
	return contents
}

// roots returns the folders in which find or ls starts.
func (c call) roots() []word {
	roots := c.parse("-filter -include -exclude -depth -erroraction -ea").operands
	if c.is("find") {
		startsTests := func(arg word) bool { return len(arg.value) > 2 && arg.isOption() || inList("( !", arg.value) }
		end := slices.IndexFunc(c.args, startsTests)
		if end >= 0 {
			roots = call{args: c.args[:end]}.operands()
		}
	}
	if len(roots) == 0 {
		return []word{literal(".")}
	}
	return roots
}

// listsVitalFolder reports whether find or ls lists a whole vital folder, or searches the whole computer.
func (r *reader) listsVitalFolder(c call) bool {
	filtered := c.has("-name -iname -path -regex -mtime -mmin -size -empty -newer")
	if c.cmdlet {
		filtered = c.has("-filter -include") || len(c.roots()) > 1
	}
	return slices.ContainsFunc(c.roots(), func(root word) bool {
		place := r.placeOf(root.value)
		return vital(place) && (!filtered || path.IsAbs(place))
	})
}
