// Package shellscan tells what a command line would do, and whether that looks harmful. It reads the command itself,
// never the model's account of it, and it runs nothing. It works in two passes.
//
// # Reading
//
// [AnalyseBash] and [AnalysePowerShell] look at the text alone, and return an [Analysis]. Each shell's reader turns the
// script into calls (a program with its arguments, which are words), and hands them to reader.run in the order in
// which they would run. From there on the code is common to both shells. A word carries a taint, which says where its
// text came from, so that "curl … | sh" is recognised through any pipes, variables and files. What a reader cannot
// parse, or what could mean more than it seems to, is never reported as only reading.
//
//	analysis.go          the entry points, the reader's state and its limits
//	bash*.go             the reader for bash, on the parser of mvdan.cc/sh
//	powershell*.go       the reader for PowerShell
//	call.go, word.go     calls, their options, and words
//	run.go               the checks that each call goes through
//	nested.go            commands inside commands: sudo, xargs, sh -c, eval
//	skim.go              a quick look at code in other languages
//	taint.go             what each call reads and prints
//	readonly.go          which calls only read
//	effects.go           the sentences that the approval dialog shows
//	fileargs.go          which files a call changes
//	prefix.go            the words for which a lasting permission is safe
//	network.go, web.go   which hosts a call connects to, and what it sends
//	destinations.go      host names, and the list of those found
//	patterns.go          threats that a single call shows
//	threats.go           threats that follow from taints and variables
//	damage.go            threats to vital and system files
//	places.go            one spelling for all paths, and the lists of special ones
//
// # Simulating
//
// [Analysis.FileEffects] then goes through the script against a tree, which is a model of the disk that reads the
// real one as needed. That turns "rm *.jpg" into the files concerned, so that the dialog can count them and undo can
// back them up. The script is simulated twice, once as expected and once as if each step failed. The result is exact
// only if every step was understood.
//
//	fileeffects.go          the entry point, and its result
//	simulate_bash.go        bash's control flow and expansion
//	simulate_programs.go    rm, mv, cp, sed, find and their options
//	simulate_powershell.go  cmdlets and their wildcards
//	simulation.go           the file operations, for both shells
//	transfer.go             moving, copying and linking
//	content.go              what each write puts into a file
//	tree.go                 the model of the disk
//
// Lists of programs and options are strings with spaces between the names; see inList.
package shellscan
