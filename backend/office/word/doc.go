// Package word reads Word documents.
package word
