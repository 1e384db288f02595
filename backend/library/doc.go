// Package library groups what users and folders add to Gander as text: recipes, schedules, skills, plugins, hooks,
// hints, notes and small apps.
//
// A package here reads, checks and stores one such kind. Running one in a chat is a job for the group host.
package library
