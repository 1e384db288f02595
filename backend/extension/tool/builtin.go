package tool

import "slices"

// A Builtin is an extension that comes with Gander, and runs in its process. Its tools carry no prefix.
type Builtin struct {
	Key          string
	Instructions string
	Tools        []Tool
	// Portable is set if the extension needs no window and no host. It can then be served to other programs,
	// and run in a container.
	Portable bool
	// Off is set if the extension waits for the user to switch it on.
	Off bool
}

// Lookup returns the tool with this name.
func (b *Builtin) Lookup(name string) (Tool, bool) {
	if i := slices.IndexFunc(b.Tools, func(tool Tool) bool { return tool.Name == name }); i >= 0 {
		return b.Tools[i], true
	}
	return Tool{}, false
}
