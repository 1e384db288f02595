// Package safety groups the means by which Gander stays where it was put and can undo: the fence around file tools,
// the sandbox around commands, the analysis of command lines, the user's grants, and the record of changes.
//
// A package here enforces or reports one thing. The gate, in the group agent, decides when each applies.
package safety
