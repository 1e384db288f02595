package docread

import "gander/backend/office/reading"

// These names are those of package reading.
type (
	Selection = reading.Selection
	Content   = reading.Content
)

const (
	MaxPictures = reading.MaxPictures
	ReadOn      = reading.ReadOn
	KindText    = reading.KindText
	KindCSV     = reading.KindCSV
	KindImage   = reading.KindImage
)
