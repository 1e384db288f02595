package reading

// These limits keep one file from taking all of the time or memory. They lie above what people's files need.
const (
	// MaxPictures is how many pictures one call returns.
	MaxPictures = 5
	// MaxShownRows is how many rows of a table one call returns.
	MaxShownRows = 5000
	// MaxRows is how many rows a table may have, which is as many as Excel allows.
	MaxRows = 1 << 20
	// MaxUnpacked is how many bytes a compressed file may unpack to.
	MaxUnpacked = 512 << 20
)
