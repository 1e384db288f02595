package sandbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"

	"gander/backend/safety/sandbox/proxy"
)

// connectName is the name under which the helper joins its input and output to a host and port through the proxy. ssh
// and git cannot use the proxy by themselves.
const connectName = "gander-connect"

// init acts as that helper, if the program was started by its name. It is in init so that every program that can start
// a sandbox can also help inside one, tests included.
func init() {
	if len(os.Args) == 3 && filepath.Base(os.Args[0]) == connectName {
		if err := connect(net.JoinHostPort(os.Args[1], os.Args[2])); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func connect(address string) error {
	through, err := url.Parse(os.Getenv("ALL_PROXY"))
	if err != nil {
		return err
	}
	tunnel, err := proxy.Tunnel(context.Background(), through, address)
	if err != nil {
		return err
	}
	go proxy.CopyAndClose(tunnel, os.Stdin)
	_, err = io.Copy(os.Stdout, tunnel)
	return err
}
