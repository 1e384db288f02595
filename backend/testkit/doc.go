// Package testkit holds what tests share: assertions, an isolated environment ([Main]), the only ways to skip
// a test ([Missing] and [NotApplicable]), and stand-ins for a model, ChatGPT, an MCP server and a keychain.
// Only tests import it.
package testkit
