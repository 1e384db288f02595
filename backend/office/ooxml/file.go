package ooxml

import (
	"strings"

	"gander/backend/office/reading"
)

// A File is a Word, Excel or PowerPoint file, with its archive open.
type File struct {
	// Data is the whole file.
	Data  []byte
	Parts *Archive
	// Main is the name of the part that the document starts from. It is empty in any other ZIP archive.
	Main string
}

// Open reads the list of parts, and finds the main one.
func Open(data []byte) (File, error) {
	parts, err := openArchive(data)
	if err != nil {
		return File{}, err
	}
	file := File{Data: data, Parts: parts}
	for _, link := range parts.Links("") {
		if link.Kind == "officeDocument" {
			file.Main = link.Target
		}
	}
	return file, nil
}

// Kind tells the program by the folder of the main part. It is empty if that is none of Office's.
func (f File) Kind() reading.Kind {
	folder, _, _ := strings.Cut(f.Main, "/")
	switch folder {
	case "word":
		return reading.KindWord
	case "xl":
		return reading.KindExcel
	case "ppt":
		return reading.KindPowerPoint
	}
	return ""
}
