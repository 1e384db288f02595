// Package history groups what keeps chats: the store on disk, the search through it, and the formats in which a chat
// is exported, shared or read from another agent.
//
// A package here works on stored entries. A chat that is open and running belongs to the group host.
package history
