package cli

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

var atFullSize = flag.Bool("limits", false, "try each stated limit just under and far over")

const (
	kB, MB, GB = 1 << 10, 1 << 20, 1 << 30
	memoryCap  = 4 * GB
)

// A trial gives the program an input of some size.
type trial struct {
	*user
	n int

	refused bool
	said    string
	took    time.Duration
	// peak is in kB.
	peak int
}

func TestEachLimitHoldsJustUnderAndFarOver(t *testing.T) {
	if !*atFullSize {
		testkit.NotApplicable(t, "needs -limits, a quarter of an hour and 20 GB of disk")
	}
	for _, limit := range limits {
		for _, n := range []int{limit.under, limit.over} {
			t.Run(fmt.Sprint(limit.name, " ", n), func(t *testing.T) {
				one := &trial{user: newUser(t), n: n}
				testkit.Write(
					t,
					one.home,
					"settings.yaml",
					"safety: {allowed_hosts: [127.0.0.1]}\nproviders: {openai: {models: {scripted: {window: 90000000}}}}",
				)
				one.model.SetSideReply(testkit.Say("A summary."))
				limit.try(one)
				t.Logf(
					"%s: %.1f s, %d MB: %s",
					filepath.Base(t.Name()),
					one.took.Seconds(),
					one.peak/kB,
					chat.Excerpt(one.said, 200),
				)
				testkit.Equal(t, one.refused, n == limit.over)
				if one.refused {
					testkit.Contains(t, one.said, limit.says)
				}
			})
		}
	}
}

// capped starts the program with little memory. The function that it returns waits for its end.
func (l *trial) capped(args ...string) (*program, func()) {
	p := &program{
		Cmd: exec.CommandContext(
			l.t.Context(),
			"prlimit",
			append([]string{fmt.Sprint("--data=", memoryCap), testkit.Server()[0]}, args...)...),
		t: l.t,
	}
	p.Dir = l.folder
	p.Env = l.env
	p.Stdout = &p.out
	p.Stderr = &p.errOut
	began := time.Now()
	ended := make(chan struct{})
	testkit.OK(l.t, p.Start())
	// Memory is sampled, since the figure that comes with the exit would count this process too.
	go func() {
		for highest := regexp.MustCompile(`VmHWM:\s+(\d+)`); ; time.Sleep(5 * time.Millisecond) {
			status, _ := os.ReadFile(fmt.Sprint("/proc/", p.Process.Pid, "/status"))
			found := highest.FindSubmatch(status)
			if found == nil {
				// The process's state tells how it ended.
				_ = p.Wait()
				close(ended)
				return
			}
			l.peak, _ = strconv.Atoi(string(found[1]))
		}
	}()
	return p, func() {
		<-ended
		l.took = time.Since(began)
		testkit.Lacks(l.t, chat.Head(p.errOut.String(), 2000), "fatal error", "panic")
	}
}

func (l *trial) gander(args ...string) *program {
	p, wait := l.capped(args...)
	wait()
	l.refused = !p.ProcessState.Success()
	l.said = cmp.Or(p.errOut.String(), p.out.String())
	return p
}

// call has the model use a tool, and goes by what it is told.
func (l *trial) call(call testkit.Call, flags ...string) {
	l.model.Script(testkit.Use(call), done)
	l.gander(append([]string{"run", "-t", "Go"}, flags...)...).exitedWell()
	results := l.model.Last().Texts("tool")
	l.refused = strings.Contains(l.said, "✗")
	l.said = results[len(results)-1]
}

func (p *program) exitedWell() {
	if !p.ProcessState.Success() {
		p.t.Fatalf("%v: %s", p.ProcessState, chat.Head(p.errOut.String(), 2000))
	}
}

func (l *trial) read(path string) { l.call(testkit.Tool("read_file", "path", path)) }

// click makes a call as the page would.
func (l *trial) click(method, arguments string) {
	p, wait := l.capped("web")
	defer wait()
	defer func() { _ = p.Process.Signal(os.Interrupt) }()
	var link []string
	testkit.Eventually(l.t, "it prints its link", func() bool {
		link = regexp.MustCompile(`(http:\S+)#token=(\S+)\n`).FindStringSubmatch(p.out.String() + p.errOut.String())
		return link != nil
	})
	request, err := http.NewRequestWithContext(
		l.t.Context(),
		http.MethodPost,
		link[1]+"api/"+method,
		strings.NewReader(arguments),
	)
	testkit.OK(l.t, err)
	request.Header.Set("Authorization", "Bearer "+link[2])
	response, err := http.DefaultClient.Do(request)
	testkit.OK(l.t, err)
	defer response.Body.Close()
	var answer strings.Builder
	_, _ = bufio.NewReader(response.Body).WriteTo(&answer)
	l.said = answer.String()
	l.refused = !strings.HasPrefix(l.said, `{"value"`) || strings.Contains(l.said, `"problems":[{`)
}
