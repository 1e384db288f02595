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
	lastWordsBytes  = 4 << 10
	// How long a server has to leave by itself once its input is closed.
	exitGrace = 300 * time.Millisecond
	// How long what a server wrote is still read once it has exited.
	lastReadLimit = time.Second
)

// A child is the process of a stdio extension.
type child struct {
	tree     *process.Tree
	stdin    io.WriteCloser
	messages *io.PipeReader
	log      *process.Capture // the extension's, across its processes
	logStart int
}

func launch(command *exec.Cmd, log *process.Capture) (*child, error) {
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// A pipe of our own, which Wait does not close while the last reply is still in it.
	stdout, stdoutWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdoutWriter.Close()
	started := &child{stdin: stdin, log: log, logStart: log.Len()}
	command.Stdout, command.Stderr = stdoutWriter, started.log

	started.tree, err = process.Start(command)
	if err != nil {
		_ = stdout.Close()
		return nil, err
	}
	messages, messageWriter := io.Pipe()
	started.messages = messages
	go func() {
		defer stdout.Close()
		messageWriter.CloseWithError(sift(stdout, exactWriter{messageWriter}, started.log))
	}()
	go func() {
		// A daemon that the server left behind may hold the pipe open, and its death would go unnoticed.
		<-started.tree.Exited()
		_ = stdout.SetReadDeadline(time.Now().Add(lastReadLimit)) // on Windows no descendant outlives the tree
	}()
	return started, nil
}

// sift passes on the lines that are JSON-RPC, and logs the rest, any one of which would end the session.
func sift(stdout io.Reader, messages, log io.Writer) error {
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
		_, _ = fmt.Fprintf(log, "It sent a message larger than the limit of %d MB.\n", maxMessageBytes>>20)
	}
	return lines.Err()
}

func (c *child) transport() mcp.Transport {
	return &mcp.IOTransport{Reader: c.messages, Writer: c.stdin, MaxLineLength: maxMessageBytes}
}

func (c *child) stop() {
	_ = c.stdin.Close() // it may be closed already
	if !c.exitsSoon() {
		c.tree.Kill()
	}
	_ = c.messages.Close()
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

// lastWords is what the process printed, and how it exited if it has.
func (c *child) lastWords() string {
	words := chat.Tail(c.log.String(), min(c.log.Len()-c.logStart, lastWordsBytes))
	select {
	case <-c.tree.Exited():
		return fmt.Sprintf("%s(%v)", words, cmp.Or(c.tree.Wait(), errors.New("exit status 0")))
	default:
		return words
	}
}
