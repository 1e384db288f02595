package tool

import "slices"

// A Builtin is an extension that comes with Gander, and runs in its process. Its tools carry no prefix.
type Builtin struct {
	Key          string
	Instructions string
	Tools        []Tool
	// Portable ones need no window and no host, so they can be served to others, and run in a container.
	Portable bool
	// Off marks one that waits for the user to switch it on.
	Off bool
}

// Lookup returns the tool with this name.
func (b *Builtin) Lookup(name string) (Tool, bool) {
	if i := slices.IndexFunc(b.Tools, func(tool Tool) bool { return tool.Name == name }); i >= 0 {
		return b.Tools[i], true
	}
	return Tool{}, false
}
