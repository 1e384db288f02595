//go:build unix

package host

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"gander/backend/chat"
	"gander/backend/extension/launch"
	"gander/backend/extension/proposal"
	"gander/backend/testkit"
)

var online = flag.Bool("online", false, "download the catalogue's programs from npm and PyPI, and start them")

func TestEachProgramInTheCatalogueStartsWhileConfined(t *testing.T) {
	if !*online {
		testkit.NotApplicable(t, "needs -online")
	}
	uv := filepath.Dir(testkit.Fetched(t, "build/tools/python/bin/uvx"))
	listed, err := proposal.FromCatalogue()
	testkit.OK(t, err)
	for _, p := range listed {
		if p.Address != "" {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			c := newClient(t).another(Nobody)
			t.Cleanup(func() {
				c.Close()
				// One of them leaves a check for updates behind, which is still writing there.
				testkit.Eventually(
					t,
					"its home is gone",
					func() bool { return os.RemoveAll(c.Profile.Extensions) == nil },
				)
			})
			installed := filepath.Join(c.Profile.Extensions, "uv")
			testkit.OK(t, os.CopyFS(installed, os.DirFS(uv)))
			values := map[string][]string{}
			for _, input := range p.Inputs {
				values[input.Name] = []string{"no-real-key"}
			}
			testkit.OK(
				t,
				c.Installer.Accept(
					t.Context(),
					proposal.Query{Place: proposal.PlaceCatalogue},
					proposal.Acceptance{ID: p.ID, Values: values},
				),
			)
			tools, err := c.Extensions.Toolset(t.Context(), chat.Summary{Folder: c.folder})
			testkit.OK(t, err)
			for _, failure := range tools.Failures {
				t.Fatal(failure, failure.Detail)
			}
			cards, err := c.Extensions.Cards(c.folder)
			testkit.OK(t, err)
			card := cards[len(cards)-1]
			testkit.Equal(t, card.Access, launch.AccessFolders)
			if len(card.Tools) == 0 {
				t.Fatalf("it is %s, with no tools: %s", card.Health, c.Extensions.Log(card.Key))
			}
			t.Logf("%d tools", len(card.Tools))
		})
	}
}
