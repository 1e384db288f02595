// Package office groups the readers and writers of people's files: documents, workbooks, slides, PDFs and tables.
//
// A package here takes bytes and returns bytes or text; only docsearch keeps files, for its index. None knows
// anything of chats, tools or permissions.
package office
