package shellscan

import "cmp"

// run notes all that a call does, and returns what is known of its output.
func (r *reader) run(c call) word {
	if c.powerShell {
		r.noteStep(step{call: c})
	}
	output := r.output(c)
	output.absorb(r.follow(c).origin)
	r.matchPatterns(c)
	if c.is("cd pushd popd") {
		r.folder = cmp.Or(r.locate(joined(c.operands()).value), "~")
	}
	if c.looks() {
		return output
	}
	r.acts = true
	files := c.files()
	r.noteEffect(c, files)
	r.change(c, files, output)
	output.absorb(r.connect(c))
	r.prefixes.add(r.prefix(c))
	return output
}
