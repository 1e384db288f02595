// Package pdf reads PDF files with PDFium, which runs as WebAssembly and has no access to the disk.
//
// A PDF has no words, lines or tables, only glyphs and shapes in places. So a page is read in two steps. First its
// objects, glyphs and annotations are fetched from PDFium, and what nobody can see is dropped (see [page.extract]).
// Then plain geometry makes words of the glyphs, phrases and lines of the words, and columns, tables and paragraphs
// of the lines (see [layout.write]).
package pdf
