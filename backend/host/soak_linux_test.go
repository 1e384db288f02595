package host

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

var soakSteps = flag.Int("steps", 40, "how many steps each of 25 chats takes at once")

// holdings counts what a process can leak: goroutines, descriptors and children.
func holdings() [3]int {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	children := 0
	for _, list := range lists {
		pids, _ := os.ReadFile(list)
		children += len(strings.Fields(string(pids)))
	}
	// Collecting closes the descriptors of processes that have been waited for.
	runtime.GC()
	return [3]int{runtime.NumGoroutine(), len(testkit.Names("/proc/self/fd")), children}
}

func TestManyChatsOutlastCrashesAndFailuresAndLeakNothing(t *testing.T) {
	c := newClient(t)
	random := rand.New(rand.NewPCG(3, 4))
	c.addServer("")
	folders := []string{c.folder, t.TempDir(), t.TempDir()}
	var setups []session.ChatOptions
	var crashes, failures int
	for i := range 25 {
		model := testkit.NewModel(t)
		model.Limit(8000)
		model.SetSideReply(testkit.Say("So far, so good."))
		for step := range *soakSteps {
			text := fmt.Sprint(i, "-", step)
			call := []testkit.Call{kitTool("echo", text), kitTool("echo", text), kitTool("note", text), write(fmt.Sprint(i, "-", step%7))}[random.IntN(4)]
			switch random.IntN(50) {
			case 0:
				call = kitTool("crash", text)
				crashes++
			case 1:
				failures++
				model.Script(testkit.Reply{Status: http.StatusServiceUnavailable})
			}
			model.Script(testkit.Use(call))
		}
		model.Script(done)
		name := fmt.Sprint("test", i)
		c.set(model.URL, "providers", name, "base_url")
		setups = append(
			setups,
			session.ChatOptions{
				Folder: folders[i%len(folders)],
				Mode:   chat.ModeAuto,
				Model:  chat.Model{Provider: name, Name: "scripted"},
			},
		)
	}
	c.Close()
	before := holdings()

	c = c.another(Window)
	var working sync.WaitGroup
	var ids []string
	for _, setup := range setups {
		working.Add(1)
		ids = append(
			ids,
			c.startWith(setup, tasks.UserMessage{Prompt: "Work", MaxTurns: 2 * *soakSteps, Ended: func(end chat.End) {
				defer working.Done()
				testkit.Equal(t, end, chat.End{Reason: chat.ReasonDone})
			}}).ID,
		)
	}
	working.Wait()
	for _, id := range ids {
		testkit.Equal(t, len(strings.Fields(c.outcomes(id))), *soakSteps)
	}
	c.Close()
	defer func() {
		t.Logf(
			"%d crashes and %d failures; goroutines, descriptors and children went from %v to %v",
			crashes,
			failures,
			before,
			holdings(),
		)
	}()
	testkit.Eventually(t, "all is given back", func() bool {
		after := holdings()
		return after[0] <= before[0] && after[1] <= before[1] && after[2] <= before[2]
	})
}
