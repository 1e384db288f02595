// Package builtin groups the extensions that come with Gander, one package for each.
//
// A package here declares tools and turns their arguments into plans and results. The work itself belongs in a lower
// group, such as office. No tool asks for permission or keeps a copy for undo, because the gate does both.
//
// Every tool is a struct that implements tool.Input, is listed in its package's New, and has its description in
// descriptions/NAME.md. This package's tests name whatever a new tool still lacks.
package builtin
