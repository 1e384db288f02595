package local

import (
	"errors"
	"io/fs"
	"os/exec"
	"regexp"
	"strings"
	"syscall"

	"gander/backend/chat"
)

// Windows ends a program with these codes, and prints nothing.
const (
	statusAccessViolation    = 0xC0000005
	statusIllegalInstruction = 0xC000001D
	statusLibraryNotFound    = 0xC0000135
	statusFunctionNotFound   = 0xC0000139
	// statusBlockedByPolicy is Smart App Control's, for a library that is not signed.
	statusBlockedByPolicy = 0xC0E90002
)

// Windows refuses to start a program with these errors.
const (
	errorVirusFound  = syscall.Errno(225)
	errorGroupPolicy = syscall.Errno(1260)
	errorAppControl  = syscall.Errno(4551)
)

var (
	missingLibrary = regexp.MustCompile(`error while loading shared libraries: (\S+): cannot open`)
	oldSystem      = regexp.MustCompile(
		`version .(GLIBC|GLIBCXX|CXXABI)_[\d.]+. not found|dyld.*: Symbol not found|newer than running OS`,
	)
	unreadable = regexp.MustCompile(
		`unknown model architecture|unknown pre-tokenizer|corrupted or incomplete|failed to read (tensor|key-value)`,
	)
)

// An exitStatus is how one of llama.cpp's programs has failed.
type exitStatus struct {
	err    error
	code   uint32
	signal syscall.Signal
	output string
}

func exitStatusOf(err error, output string) exitStatus {
	e := exitStatus{err: err, output: output}
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		e.code = uint32(exit.ExitCode())
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			e.signal = status.Signal()
		}
	}
	return e
}

// programProblem explains a failure in which no model of the user's had a part.
func (e exitStatus) programProblem() *chat.Problem {
	problem := e.systemProblem()
	switch {
	case problem != nil:
	// With a runtime older than its compiler, a program crashes at its first lock.
	case e.code == statusAccessViolation:
		problem = chat.NewProblem("problem.llamaRuntime")
	default:
		problem = chat.NewProblem("problem.llamaFailed")
	}
	return e.detailed(problem)
}

// modelProblem explains a failure to load or run a model.
func (e exitStatus) modelProblem() *chat.Problem {
	problem := e.systemProblem()
	switch {
	case problem != nil:
	case unreadable.MatchString(e.output):
		problem = chat.NewProblem("problem.modelUnreadable")
	default:
		problem = chat.NewProblem("problem.localFailed")
	}
	return e.detailed(problem)
}

// systemProblem returns what keeps llama.cpp from running here with any model, or nil.
func (e exitStatus) systemProblem() *chat.Problem {
	library := missingLibrary.FindStringSubmatch(e.output)
	switch {
	case e.code == statusLibraryNotFound, e.code == statusFunctionNotFound:
		return chat.NewProblem("problem.llamaRuntime")
	case library != nil:
		return chat.NewProblem("problem.llamaLibrary", "name", library[1])
	case oldSystem.MatchString(e.output):
		return chat.NewProblem("problem.llamaOldSystem")
	case e.code == statusIllegalInstruction, e.signal == syscall.SIGILL:
		return chat.NewProblem("problem.llamaProcessor")
	case e.isBlocked():
		return chat.NewProblem("problem.llamaBlocked")
	default:
		return nil
	}
}

func (e exitStatus) isBlocked() bool {
	refusal, _ := errors.AsType[syscall.Errno](e.err)
	byWindows := refusal == errorVirusFound || refusal == errorGroupPolicy || refusal == errorAppControl
	return byWindows || e.code == statusBlockedByPolicy || errors.Is(e.err, fs.ErrPermission)
}

func (e exitStatus) detailed(problem *chat.Problem) *chat.Problem {
	problem.Detail = chat.Tail(e.output, keptOutput/2)
	if e.err != nil {
		problem.Detail = strings.TrimSpace(problem.Detail + "\n" + e.err.Error())
	}
	return problem.Offer(chat.RemedyModel)
}
