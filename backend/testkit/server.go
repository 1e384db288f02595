package testkit

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const serveFlag = "serve-mcp"

// PNG is enough of an image to be known for one.
const PNG = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

// Server returns the words of a command that runs the test binary as an MCP server,
// whose tools are those of newServer. The package's TestMain must call [Main]. The quirks are:
//
//	noisy    prints log lines among its messages
//	exits    complains of its variable TOKEN and exits
//	gated    answers nothing until there is a file "gate" in its folder
//	stays    does not exit when its input is closed
//	fragile  exits if its first message is the probe for the stateless revision
//	old      ignores that probe
//	vast     has "fill", which answers with as many bytes as it is told
//	mirror   has "mirror", which answers with its arguments as structured content, and "embed", with its text as a PDF
//	files    has "read" and "write", which fail as the disk does
func Server(quirks ...string) []string {
	program, err := os.Executable()
	must(err)
	return append([]string{program, serveFlag}, quirks...)
}

// ServerCommand is [Server] as a user would type it.
func ServerCommand(quirks ...string) string {
	return `"` + strings.Join(Server(quirks...), `" "`) + `"`
}

// serve runs the MCP server on standard input and output.
// It leaves by syscall.Exit, which spares each test the race detector's second of waiting.
func serve(quirks []string) {
	if slices.Contains(quirks, "exits") {
		fmt.Fprintln(os.Stderr, "the token is refused:", os.Getenv("TOKEN"))
		syscall.Exit(3)
	}
	for slices.Contains(quirks, "gated") && !slices.Contains(Names("."), "gate") {
		time.Sleep(5 * time.Millisecond)
	}
	input := bufio.NewReader(os.Stdin)
	// If the input ends early, the server finds that out when it reads.
	first, _ := input.Peek(64)
	if bytes.Contains(first, []byte("server/discover")) {
		if slices.Contains(quirks, "fragile") {
			syscall.Exit(1)
		} else if slices.Contains(quirks, "old") {
			// The probe is thrown away. If the input ends instead, the server finds that out too.
			_, _ = input.ReadBytes('\n')
		}
	}
	streams := &stdio{input: input, noisy: slices.Contains(quirks, "noisy"), stays: slices.Contains(quirks, "stays")}
	// The server ends when the test closes its input, whatever error that causes.
	_ = newServer(streams, quirks).Run(context.Background(), &mcp.IOTransport{Reader: streams, Writer: streams})
	syscall.Exit(0)
}

// stdio is the server's input and output, with the quirks that change them.
type stdio struct {
	input io.Reader
	noisy bool
	stays bool
	// unresponsive is set by the tool "deafen". From then on, the server gets no more input.
	unresponsive atomic.Bool
}

func (s *stdio) Read(data []byte) (int, error) {
	n, err := s.input.Read(data)
	if s.unresponsive.Load() || (s.stays && err == io.EOF) {
		time.Sleep(2 * Patience)
	}
	return n, err
}

func (s *stdio) Write(data []byte) (int, error) {
	if s.noisy {
		fmt.Println("2026-01-01 INFO ready\n{\"level\":\"info\"}")
	}
	return os.Stdout.Write(data)
}

func (*stdio) Close() error { return nil }
