// Package docsearch finds passages in any file that package docread reads.
//
// Reading a document is slow, and scanning its text is quick. So the [Index] is no more than a cache of text, with one
// entry for each file, and a search scans the entries of the files that it is given. That keeps substrings and regular
// expressions exact in every script. It also means that nothing is ever found in a file that the caller did not name.
//
// An entry holds a file's text twice: as it reads, and folded, so that spellings which read alike are equal.
package docsearch
