// Command gander-cli is Gander without the window: one static file for scripts and containers.
package main

import (
	"os"

	"gander/backend/client/cli"
	"gander/frontend"
)

func main() { os.Exit(cli.Main(frontend.Assets())) }
