package extension

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/platform/process"
)

const (
	maxMessageBytes = 64 << 20
	lastOutputBytes = 4 << 10
	// exitGrace is how long a server has to leave by itself once its input is closed.
	exitGrace = 300 * time.Millisecond
	// lastReadLimit is how long what a server wrote is still read once it has exited.
	lastReadLimit = time.Second
)

// A child is the process of a stdio extension.
type child struct {
	tree     *process.Tree
	stdin    io.WriteCloser
	messages *io.PipeReader
	// log is shared by all the server's processes, and this one's output begins at logStart.
	log      *process.Capture
	logStart int
}

func startChild(command *exec.Cmd, log *process.Capture) (*child, error) {
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// The pipe is our own, because Wait would close StdoutPipe while the last reply is still in it.
	stdout, stdoutWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdoutWriter.Close()
	started := &child{stdin: stdin, log: log, logStart: log.Len()}
	command.Stdout = stdoutWriter
	command.Stderr = started.log

	started.tree, err = process.Start(command)
	if err != nil {
		stdout.Close()
		return nil, err
	}
	messages, messageWriter := io.Pipe()
	started.messages = messages
	go func() {
		defer stdout.Close()
		messageWriter.CloseWithError(splitOutput(stdout, exactWriter{messageWriter}, started.log))
	}()
	go func() {
		// A daemon that the server left behind may hold the pipe open, and its death would go unnoticed.
		<-started.tree.Exited()
		// Pipes on Windows take no deadline, and need none: no descendant outlives the tree there.
		_ = stdout.SetReadDeadline(time.Now().Add(lastReadLimit))
	}()
	return started, nil
}

// splitOutput passes on the lines that are JSON-RPC, and logs the rest, any one of which would end the session.
func splitOutput(stdout io.Reader, messages, log io.Writer) error {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxMessageBytes)
	for lines.Scan() {
		line := append(bytes.Clone(lines.Bytes()), '\n')
		var envelope struct {
			Version string `json:"jsonrpc"`
		}
		destination := log
		if json.Unmarshal(line, &envelope) == nil && envelope.Version == "2.0" {
			destination = messages
		}
		if _, err := destination.Write(line); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		fmt.Fprintf(log, "It sent a message larger than the limit of %d MB.\n", maxMessageBytes>>20)
	}
	return lines.Err()
}

func (c *child) transport() mcp.Transport {
	return &mcp.IOTransport{Reader: c.messages, Writer: c.stdin, MaxLineLength: maxMessageBytes}
}

func (c *child) stop() {
	// The input may be closed already.
	_ = c.stdin.Close()
	if !c.exitsSoon() {
		c.tree.Kill()
	}
	c.messages.Close()
}

// died reports whether err came from the end of the process, and not from its answer or from us.
func (c *child) died(err error) bool {
	_, answered := errors.AsType[*jsonrpc.Error](err)
	if answered && !errors.Is(err, mcp.ErrConnectionClosed) || errors.Is(err, context.Canceled) {
		return false
	}
	return c.exitsSoon()
}

func (c *child) exitsSoon() bool {
	select {
	case <-c.tree.Exited():
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// lastOutput returns what the process printed, and how it exited if it has.
func (c *child) lastOutput() string {
	output := chat.Tail(c.log.String(), min(c.log.Len()-c.logStart, lastOutputBytes))
	select {
	case <-c.tree.Exited():
		return fmt.Sprintf("%s(%v)", output, cmp.Or(c.tree.Wait(), errors.New("exit status 0")))
	default:
		return output
	}
}
