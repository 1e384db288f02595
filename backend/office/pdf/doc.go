// Package pdf reads PDF files with PDFium, which runs as WebAssembly and has no access to the disk.
package pdf
