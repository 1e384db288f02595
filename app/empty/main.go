// Command empty is a Wails window with nothing but a text box, against which Gander's is measured.
package main

import (
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

const page = `<!doctype html><main>Empty <textarea autofocus></textarea></main>
<script>requestAnimationFrame(() => performance.mark("ready"))</script>`

func main() {
	files := fstest.MapFS{"index.html": {Data: []byte(page)}}
	window := &options.App{Title: "Gander", Width: 1120, Height: 760, AssetServer: &assetserver.Options{Assets: files}}
	if err := wails.Run(window); err != nil {
		log.Fatal(err)
	}
}
