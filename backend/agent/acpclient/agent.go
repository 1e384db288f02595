// Package acpclient drives another agent over the Agent Client Protocol, and tells what it does in a chat's own terms.
package acpclient

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/platform/process"
	"gander/backend/platform/profile"
)

// DriverVariable tells an agent where the Gander that drives it keeps its folder locks.
const DriverVariable = "GANDER_DRIVER"

const (
	// startTimeout leaves npx the time to download the agent.
	startTimeout = 5 * time.Minute
	// gracePeriod is how long an agent has to wind up, once it is cancelled or its input is closed.
	gracePeriod = 2 * time.Second
	// replayQuiet is how long a loaded session must be silent for its replay to count as over.
	replayQuiet = 200 * time.Millisecond
	// maxLineBytes is the library's own limit.
	maxLineBytes = 10 << 20
	// maxBacklog stays below the 1,024 waiting updates at which the library hangs up.
	maxBacklog = 512
	// authRequired is the error code of an agent whose user has to sign in.
	authRequired = -32000
)

// An Agent is a running process that serves one prompt.
type Agent struct {
	title        string
	tree         *process.Tree
	input        io.Closer
	log          *process.Capture
	peer         *acp.ClientSideConnection
	capabilities acp.AgentCapabilities
	session      acp.SessionId

	// turn is unset until the prompt, so that what a loaded session replays is dropped.
	turn atomic.Pointer[turn]
	// backlog has a slot for each update that has been read and not yet handled.
	backlog chan struct{}
	// dropped counts the updates that came before the prompt.
	dropped atomic.Int64
}

// Start runs an agent and greets it. The caller closes it.
func Start(ctx context.Context, title string, command *exec.Cmd) (*Agent, error) {
	a := &Agent{title: title, log: &process.Capture{Keep: 2 << 10}, backlog: make(chan struct{}, maxBacklog)}
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// The pipe is our own, since Wait would close its pipe while the last message is still in it.
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	command.Stdout = outputEnd
	command.Stderr = a.log
	a.input = input
	a.tree, err = process.Start(command)
	// The child has its own copy of this end, and nothing was written through ours.
	_ = outputEnd.Close()
	if err != nil {
		// The pipe is unused, so closing it loses nothing.
		_ = output.Close()
		return nil, chat.NewProblem("problem.agentFailed", "name", title).Because(err).Offer(chat.RemedyModel)
	}
	messages, filtered := io.Pipe()
	a.peer = acp.NewClientSideConnection(client{a}, input, messages)
	a.peer.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		defer output.Close()
		filtered.CloseWithError(a.filterOutput(output, filtered))
	}()
	go func() {
		<-a.tree.Exited()
		// A daemon that the agent left behind may hold the pipe open. Where a pipe takes no deadline, reading ends with
		// that daemon.
		_ = output.SetReadDeadline(time.Now().Add(time.Second))
	}()

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	greeting, err := a.peer.Initialize(ctx, acp.InitializeRequest{
		ProtocolVersion: acp.ProtocolVersionNumber,
		ClientInfo:      &acp.Implementation{Name: "gander", Version: profile.Version},
	})
	if err == nil && greeting.ProtocolVersion != acp.ProtocolVersionNumber {
		err = fmt.Errorf("it speaks version %d of the protocol", greeting.ProtocolVersion)
	}
	a.capabilities = greeting.AgentCapabilities
	if err != nil {
		a.Close()
		return nil, a.problem(err)
	}
	return a, nil
}

// filterOutput logs the lines that are not JSON-RPC, and passes updates on no faster than they are stored.
func (a *Agent) filterOutput(output io.Reader, messages io.Writer) error {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		var envelope struct{ JSONRPC, Method string }
		to := messages
		switch {
		case json.Unmarshal(lines.Bytes(), &envelope) != nil || envelope.JSONRPC == "":
			to = a.log
		case envelope.Method != acp.ClientMethodSessionUpdate:
		case a.turn.Load() == nil:
			a.dropped.Add(1)
			continue
		default:
			select {
			case a.backlog <- struct{}{}:
				// An update that cannot be decoded never gives its place back.
			case <-time.After(time.Second):
			}
		}
		if _, err := io.WriteString(to, lines.Text()+"\n"); err != nil {
			return err
		}
	}
	return lines.Err()
}

// Close ends the agent and all that it has started.
func (a *Agent) Close() {
	// Closing fails only if the agent has gone already.
	_ = a.input.Close()
	select {
	case <-a.tree.Exited():
	case <-time.After(gracePeriod):
		a.tree.Kill()
	}
}

// problem turns an error into a problem, with the agent's last output as its detail.
func (a *Agent) problem(err error) *chat.Problem {
	problem := chat.NewProblem("problem.agentFailed", "name", a.title)
	if refusal, ok := errors.AsType[*acp.RequestError](err); ok && refusal.Code == authRequired {
		problem = chat.NewProblem("problem.agentSignIn", "name", a.title)
	}
	select {
	case <-a.peer.Done():
		// The log is complete only once the agent has ended.
		a.Close()
	default:
	}
	problem.Detail = strings.TrimSpace(err.Error() + "\n" + a.log.String())
	return problem.Offer(chat.RemedyModel)
}
