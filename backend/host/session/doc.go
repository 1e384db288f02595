// Package session keeps the live chats of one process.
//
// A [Session] is a chat that is open. It is the only writer of that chat's file, and it publishes each entry that it
// writes. [Chats] hands out the sessions, and closes each when its last holder lets go. A session also knows which
// [Task] is at work on it, but package tasks does the work.
//
// The other types each do one job on top of those: [List], [Editor], [ExtensionPicker], [Copier] and [Trash].
// [Defaults] says how a new chat begins.
//
// # Locks
//
// Session.mu is taken first. Under it, a session may take Chats.mu or announcer.mu, but never both at once, and never
// the lock of another session. Events are published under Session.mu or announcer.mu, so the bus's lock comes last.
package session
