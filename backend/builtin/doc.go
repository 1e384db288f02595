// Package builtin groups the extensions that come with Gander, one package for each.
//
// A package here declares tools and turns their arguments into plans and results. The work itself belongs in a lower
// group, such as office. No tool asks for permission or keeps a copy for undo, because the gate does both.
package builtin
