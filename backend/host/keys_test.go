package host

import (
	"errors"
	"io"
	"testing"

	"gander/backend/chat"
	"gander/backend/history/export"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/testkit"
)

const (
	mailKeyName = "extension/settings/mail/TOKEN"
	mailKey     = "sk-0123456789abcdefghij"
)

// restartedWith begins a new launch, on a computer with this keychain.
func (c *client) restartedWith(keychain *testkit.Keychain) *client {
	c.Close()
	c.keychain = keychain
	return c.another(Window)
}

func TestAKeyThatCannotBeReadIsNamedAndBlocksNothing(t *testing.T) {
	for name, keychain := range map[string]*testkit.Keychain{"replaced": {}, "locked": {Err: errors.New("locked")}} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t, testkit.Say("I have "+mailKey))
			id := c.startWith(session.ChatOptions{Folder: c.folder}, tasks.UserMessage{Prompt: "Use\n" + mailKey}).ID
			c.ends(id, chat.ReasonDone)
			testkit.OK(t, c.Secrets.Set(t.Context(), mailKeyName, mailKey))
			c = c.restartedWith(keychain)

			for _, format := range []export.Format{export.FormatMarkdown, export.FormatJSON} {
				file, err := c.Copier.Export(id, format)
				testkit.OK(t, err)
				testkit.Equal(t, file.Unreadable, []string{"mail (TOKEN)"})
				testkit.Contains(t, string(file.Data), "I have [hidden]")
				testkit.Lacks(t, file.Name+string(file.Data), mailKey)
			}
			_, missing := c.backedUpWithKeys()
			testkit.Equal(t, missing.Keys, []string{"mail (TOKEN)"})
			testkit.OK(t, c.Report.Write(t.Context(), io.Discard))
		})
	}
}

func TestABackupBringsBackAKeyThatWasLost(t *testing.T) {
	c := newClient(t)
	testkit.OK(t, c.Secrets.Set(t.Context(), mailKeyName, mailKey))
	path, _ := c.backedUpWithKeys()
	c = c.restartedWith(&testkit.Keychain{})
	testkit.Equal(t, c.restore(path, "open sesame").Keys, 1)
	key, err := c.Secrets.Get(t.Context(), mailKeyName)
	testkit.OK(t, err)
	testkit.Equal(t, key, mailKey)
}

func TestAKeyIsHiddenBeforeItsFirstUse(t *testing.T) {
	c := newClient(t)
	testkit.OK(t, c.Secrets.Set(t.Context(), mailKeyName, "a-key-of-no-shape"))
	testkit.OK(t, c.Secrets.Set(t.Context(), "other", "another-key"))
	ref, err := c.Recipes.Save("", "title: Mail\ndescription: Sends\nprompt: Use a-key-of-no-shape\n")
	testkit.OK(t, err)

	c = c.restarted()
	_, err = c.Recipes.Shareable(ref, "")
	testkit.Problem(t, err, "problem.recipeHasKey")

	c = c.restarted()
	_, err = c.Secrets.Get(t.Context(), "other")
	testkit.OK(t, err)
	testkit.Equal(t, c.Secrets.Redact("a-key-of-no-shape"), "[hidden]")
}

func TestAKeyThatWaitsForTheKeychainIsSavedOnceThatIsBack(t *testing.T) {
	for name, save := range map[string]func(*client){
		"at quitting": func(*client) {},
		"meanwhile": func(c *client) {
			c.Watch()
			testkit.Eventually(c.t, "none waits", func() bool { return c.Secrets.Waiting() == nil })
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			testkit.OK(t, c.Secrets.Set(t.Context(), "first", "the-first-key"))
			c.keychain.Err = errors.New("not started yet")
			c = c.restarted()
			testkit.OK(t, c.Secrets.Set(t.Context(), mailKeyName, mailKey))
			testkit.Equal(t, c.Secrets.Waiting(), []string{"mail (TOKEN)"})
			c.keychain.Err = nil
			save(c)

			c = c.restarted()
			key, err := c.Secrets.Get(t.Context(), mailKeyName)
			testkit.OK(t, err)
			testkit.Equal(t, key, mailKey)
			testkit.Lacks(t, testkit.Read(t, c.Profile.SecretsFile()), mailKey)
		})
	}
}
