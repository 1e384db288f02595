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

// Called by this name with a host and a port, Gander joins its input and output
// to that address through the proxy, which ssh and git cannot do by themselves.
const connectName = "gander-connect"

// In init, so that every program that can start a sandbox can also help inside one, tests included.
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
	go proxy.Pour(tunnel, os.Stdin)
	_, err = io.Copy(os.Stdout, tunnel)
	return err
}
