// Package model groups all that is about language models: the protocols of their services, the user's choice of
// service, the model on this computer, prices, spending, and fitting a history into a model's window.
//
// A package here takes a request and returns a reply. It knows nothing of what a tool does.
package model
