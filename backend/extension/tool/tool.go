// Package tool says what a tool is: how it is offered to the model, how a call is planned and
// put into words, and what it answers. Built-in tools and those of MCP servers share these types.
//
// Every built-in tool is made with [New], whose example shows a whole one.
package tool

import (
	"context"

	"gander/backend/model/provider"
)

// A Tool is something that the model can call.
type Tool struct {
	provider.Tool
	Presenter
	Reach Reach
	// ReadOnly is set if the tool changes nothing. Such calls may run side by side.
	ReadOnly bool
	Approval Approval
	Offer    Offer
	// ForFiles is [Spec.ForFiles].
	ForFiles []string
	// Call runs the tool. Only the gate may use it.
	Call func(ctx context.Context, invocation Invocation) (Output, error)

	// The remaining fields are for the tools of MCP servers.

	// FullName is "extension__tool", whatever name the model was told.
	FullName string
	// Definition is all that the server says of the tool. It is empty for Gander's own tools.
	Definition string
	// Unhinted is set if the server has not said whether the tool changes anything.
	Unhinted bool
	// Recipient names the service that the arguments go to, if the tool reaches the open world.
	Recipient string
}

// An Approval says when the user is asked before a tool's calls.
type Approval int

const (
	// ApprovalByMode leaves the decision to the chat's mode, the user's rules and the call's plan.
	ApprovalByMode Approval = iota
	// ApprovalLowRisk is for a tool that changes so little that "Ask when it matters" lets it through,
	// unless untrusted text could be behind the call.
	ApprovalLowRisk
	// ApprovalNotNeeded is for a tool that does nothing but talk to the user, so that no mode asks before it.
	ApprovalNotNeeded
	// ApprovalAlways asks before each call, whatever the mode, the rules and the grants allow.
	ApprovalAlways
)

// An Offer says when the model is told of a tool. It can call the tool by name in any case.
type Offer int

const (
	// OfferIfRoom offers the tool unless the model's context is too small for all tools.
	OfferIfRoom Offer = iota
	// OfferAlways offers the tool however little room there is.
	OfferAlways
	// OfferOnDemand offers the tool only once the model has found it with find_tools, or has called it.
	OfferOnDemand
)

// A Reach is what a tool can touch, which decides how it is confined and undone.
type Reach int

const (
	// ReachWindow tools touch none of the user's files.
	ReachWindow Reach = iota
	// ReachPaths tools touch only the files that their plan names.
	ReachPaths
	// ReachSandbox tools run a command, which may touch anything in the chat's folders.
	ReachSandbox
	// ReachComputer tools are those of a process with the user's rights.
	ReachComputer
	// ReachService tools are on another computer.
	ReachService
)
