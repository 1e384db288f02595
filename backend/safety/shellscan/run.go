package shellscan

import "cmp"

// run notes all that a call does, and returns what is known of its output.
func (r *reader) run(c call) word {
	if c.powerShell {
		r.noteStep(step{call: c})
	}
	output := r.output(c)
	output.merge(r.readNested(c).taint)
	r.matchPatterns(c)
	if c.is("cd pushd popd") {
		r.folder = cmp.Or(r.placeOf(joined(c.operands()).value), "~")
	}
	if c.onlyReads() {
		return output
	}
	r.acts = true
	files := c.files()
	r.noteEffect(c, files)
	r.noteChanges(c, files, output)
	output.merge(r.connect(c))
	r.prefixes.add(r.prefix(c))
	return output
}
