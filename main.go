// Command gander opens the window, or runs the command that it is given.
package main

import (
	"fmt"
	"os"

	"gander/app"
	"gander/backend/client/cli"
	"gander/frontend"
)

func main() {
	if !app.WantsWindow(os.Args[1:]) {
		os.Exit(cli.Main(frontend.Assets()))
	}
	if err := app.Run(frontend.Assets()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
