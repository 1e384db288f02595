// Package client groups the ways into Gander. Package api holds the services that the window calls, and webserver
// serves those to a browser. Package cli is the command line, and acpserver serves an editor.
//
// A client turns its user's commands into calls on a host, and the host's events into something to show. It makes no
// decision about a chat. Nothing in the back end imports this group.
package client
