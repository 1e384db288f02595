package extension

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/testkit"
)

func TestAServerThatNoLongerAnswersIsStartedAfresh(t *testing.T) {
	for _, quirk := range []string{"stateless", "fragile"} {
		b := withServer(t, quirk)
		b.timing.health = 5 * time.Millisecond
		b.timing.healthLimit = time.Second
		b.timing.afterCrash = time.Millisecond
		set := b.tools()
		pid := pidOf(t, set)
		use(t, set, "kit__deafen")
		testkit.Gone(t, pid)
		testkit.Contains(t, b.Log("kit"), "no longer answers")
		testkit.Equal(t, pidOf(t, b.tools()) != pid, true)
	}
}

func TestAHealthCheckLeavesABusyServerAlone(t *testing.T) {
	b := withServer(t)
	b.timing.healthLimit = 0
	hang(t.Context(), t, b.tools())
	s := b.allServers()[0]
	testkit.Equal(t, s.endIfUnresponsive(s.connect()), false)
}

func TestAServerThatKeepsDyingComesBackAfterLongerPauses(t *testing.T) {
	b := withServer(t)
	b.timing.afterCrash = time.Millisecond
	set := b.tools()
	s := b.allServers()[0]
	for _, pause := range []time.Duration{time.Millisecond, 2 * time.Millisecond, 4 * time.Millisecond} {
		process, err := os.FindProcess(pidOf(t, set))
		testkit.OK(t, err)
		dying := s.connect()
		testkit.OK(t, process.Kill())
		testkit.Eventually(t, "it starts by itself", func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.run != dying && s.crashPause == pause
		})
	}
}

func TestRememberedToolsAreOfferedWhileTheServerStarts(t *testing.T) {
	b := withServer(t, "gated")
	b.Window = true
	testkit.Write(t, b.folder, "gate", "")
	known := b.tools().Offered
	b.Restart("kit")

	elsewhere := chat.Summary{Folder: t.TempDir()}
	set := b.toolsOf(elsewhere)
	testkit.Equal(t, set.Offered, known)
	testkit.Equal(t, b.card("kit").Health, HealthStarting)
	time.AfterFunc(20*time.Millisecond, func() { testkit.Write(t, elsewhere.Folder, "gate", "") })
	testkit.Equal(t, use(t, set, "kit__echo", "text", "worth the wait"), "worth the wait")

	b.startWait = time.Millisecond
	testkit.OK(t, b.Edit(t.Context(), "kit", config.EditForm{Command: testkit.ServerCommand("gated", "changed")}))
	testkit.Equal(t, b.toolsOf(chat.Summary{Folder: t.TempDir()}).Starting, []string{"Kit"})
}

func TestAnEntryThatIsTakenOutOfTheFileIsNotStartedAgain(t *testing.T) {
	b := withServer(t, "exits")
	b.tools()
	testkit.Equal(t, b.allServers()[0].isConfigured(), true)
	testkit.Write(t, b.profile, "settings.yaml", "")
	testkit.Equal(t, b.allServers()[0].isConfigured(), false)
}

func TestAToolThatIsNoLongerAsItWasRememberedIsNotCalled(t *testing.T) {
	b := withServer(t)
	b.Window = true
	b.tools()
	file := listingFile(b.Store, "kit")
	testkit.Write(
		t,
		filepath.Dir(file),
		filepath.Base(file),
		strings.ReplaceAll(testkit.Read(t, file), `"readOnlyHint":false`, `"readOnlyHint":true`),
	)
	stale := b.allServers()[0].statusOf(b.allServers()[0].loadListing())
	_, err := try(t.Context(), tool.NewSet(stale.tools), "kit__note", "text", "x")
	testkit.Contains(t, fmt.Sprint(err), "has just changed")
}
