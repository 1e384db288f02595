// Package ooxml opens the ZIP archives of XML parts in which Word, Excel and PowerPoint keep their files.
package ooxml
