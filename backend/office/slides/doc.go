// Package slides reads PowerPoint presentations as Markdown, slide by slide.
//
// A slide inherits from its layout, and that from its master: a placeholder's place, its bullets and its colours.
package slides
