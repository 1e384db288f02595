// Package extension runs MCP servers: it starts and supervises them, offers their tools, and passes calls to them.
//
// The packages below it hold the rest of what concerns extensions:
//
//   - tool says what a tool is.
//   - config keeps the user's configuration, and says which extensions a chat uses.
//   - launch turns an entry into a checked command in its sandbox, with osv, provenance and container.
//   - proposal finds new extensions for the user to accept, with bundle and mcpregistry.
//   - appframe serves the pages of MCP Apps.
//
// Gander's own tools are in the group builtin.
package extension
