// Package chat is Gander's vocabulary: what a chat holds, what a model is shown
// of it, and what its clients are told. It imports the standard library only.
package chat
