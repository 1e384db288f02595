// Package extension runs MCP servers: it starts them, names their tools for the model, and passes calls to them.
package extension
