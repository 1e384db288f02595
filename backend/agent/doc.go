// Package agent is the loop: it asks the model, runs the calls in the reply, and repeats.
//
// The packages below it hold what the loop needs for one step: the prompt, the gate that every call passes, and the
// router that asks the user. They work on one chat at a time, and know nothing of how it is stored or shown.
package agent
