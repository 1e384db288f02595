// Package extension runs MCP servers: it starts them, names their tools for the model, and passes calls to them.
//
// The packages below it say what a tool is, keep the user's configuration of extensions, and find, check and install
// new ones. Gander's own tools are in the group builtin.
package extension
