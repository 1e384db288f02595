// Package word reads Word documents as Markdown, with a mark for all that a person sees and plain text cannot say.
//
// A [reader] walks the XML once. Blocks (paragraphs and tables) go into a [markdown.Flow], and the runs of a paragraph
// become spans. What an element passes on to all that is inside it, such as a tracked change, is the [scope].
package word
