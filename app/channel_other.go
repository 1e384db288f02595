//go:build !linux || !(desktop || dev)

package app

import "net/http"

// hideChannel has nothing to do where Wails itself refuses the messages of a frame.
func hideChannel(assets http.Handler) http.Handler { return assets }
