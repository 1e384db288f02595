// Package markdown builds the text that the readers return. What Gander itself says stands in square brackets.
package markdown
