package network

// systemRoots adds none, since Python reads Windows' own store whatever the variables say.
func systemRoots() [][]byte { return nil }
