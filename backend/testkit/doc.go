// Package testkit holds the stand-ins that tests share: a strict scripted model,
// an MCP server in a process of its own, and a keychain. Only tests import it.
package testkit
