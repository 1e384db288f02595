// Package slides reads PowerPoint presentations.
package slides
