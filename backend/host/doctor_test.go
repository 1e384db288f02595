package host

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"slices"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/host/doctor"
	"gander/backend/platform/runtimes"
	"gander/backend/testkit"
)

// passesTheCheck is what a model says that can call, remember and see.
func passesTheCheck() []testkit.Reply {
	return []testkit.Reply{
		testkit.Use(testkit.Tool("read_card", "side", "front")), testkit.Say("marzipan"), testkit.Say("marzipan"),
		testkit.Use(testkit.Tool("read_card", "side", "back")), testkit.Say("Green and yellow"),
	}
}

func findingOf(t *testing.T, report doctor.Report, check string) doctor.Finding {
	t.Helper()
	i := slices.IndexFunc(report.Findings, func(finding doctor.Finding) bool { return finding.Check == check })
	if i < 0 {
		t.Fatalf("there is no finding on %s in %+v", check, report)
	}
	return report.Findings[i]
}

// checkModel takes only the first step of a check.
func (c *client) checkModel() []doctor.Finding { return c.Doctor.Steps(true)[0].Try(c.t.Context()) }

func TestTheCheckIsOnTheBillAndWithinTheLimits(t *testing.T) {
	c := newClient(t, passesTheCheck()...)
	// Each scripted reply counts two tokens out, and so costs 20 cents.
	priced := c.model.Settings() + "    models:\n      scripted:\n        price: {input: 0, output: 100000}\n"
	testkit.Write(t, c.Profile.Config, "settings.yaml", priced)
	for _, finding := range c.checkModel() {
		testkit.Equal(t, finding.Status, doctor.StatusWorks)
	}
	month, err := c.Ledger.Statement("", time.Now())
	testkit.OK(t, err)
	testkit.Equal(t, len(month.Shares), 1)
	testkit.Equal(t, month.Shares[0].Purpose, chat.PurposeDoctor)
	testkit.Equal(t, month.Shares[0].Sum.Requests, 5)

	testkit.Write(t, c.Profile.Config, "settings.yaml", priced+"limits:\n  task: 0.3\n")
	c.model.Script(passesTheCheck()[:2]...)
	findings := c.checkModel()
	testkit.Equal(t, findings[0].Status, doctor.StatusWorks)
	testkit.Equal(t, findings[1].Status, doctor.StatusSkipped)
	testkit.Equal(t, findings[1].Remedy, chat.RemedyLimits)

	testkit.Write(t, c.Profile.Config, "settings.yaml", priced+"limits:\n  month: 1\n")
	testkit.Equal(t, c.checkModel()[0].Remedy, chat.RemedyLimits)
	testkit.Equal(t, len(c.model.Requests()), 7)
}

func TestTheCheckSaysWhenThereIsNoModelOrAnAgentInItsPlace(t *testing.T) {
	c := newClient(t)
	testkit.Write(t, c.Profile.Config, "settings.yaml", "")
	finding := c.checkModel()[0]
	testkit.Equal(t, finding.Phrase.Key, "problem.noModel")
	testkit.Equal(t, finding.Remedy, chat.RemedyModel)

	testkit.Write(
		t,
		c.Profile.Config,
		"settings.yaml",
		"provider: agent-own\nmodel: own\nproviders:\n  agent-own:\n    agent: {cmd: no-such-agent}\n",
	)
	finding = c.checkModel()[0]
	testkit.Equal(t, finding.Phrase.Key, "doctor.agent")
	testkit.Equal(t, finding.Status, doctor.StatusSkipped)
}

func TestTheCheckMissesARuntimeOnlyForExtensionsThatAreOn(t *testing.T) {
	c := newClient(t)
	testkit.Write(t, c.Profile.Config, "settings.yaml", `extensions:
  fetch: {name: Fetch, type: stdio, enabled: true, cmd: uvx, args: [fetch]}
  time: {name: Time, type: stdio, enabled: false, cmd: uvx, args: [time]}
`)
	testkit.Equal(t, c.Doctor.NeededBy(runtimes.UV), []string{"Fetch"})
	testkit.Equal(t, c.Doctor.NeededBy(runtimes.Node), nil)
}

func TestTheLatestCheckOutlastsARestartAndIsInTheReportWithoutSecrets(t *testing.T) {
	const key = "plain-words-as-a-key"
	c := newClient(t, testkit.Reply{Status: http.StatusUnauthorized, Text: "The key " + key + " is wrong."})
	testkit.OK(t, c.Secrets.Set(t.Context(), "extension/mail/KEY", key))
	testkit.Equal(t, c.Doctor.State(), doctor.State{})
	report := c.Doctor.Run(t.Context(), true, func(doctor.Progress) {})
	testkit.Equal(
		t,
		findingOf(t, report, "shell").Text,
		"Commands keep names like “Müller” whole, going in and coming out.",
	)
	testkit.Equal(t, findingOf(t, report, "undo").Status, doctor.StatusWorks)
	testkit.Lacks(t, testkit.Read(t, doctor.ResultFile(c.Profile)), key)
	testkit.Equal(t, len(c.list()), 0)

	c = c.restarted()
	testkit.Equal(t, c.Doctor.State().Latest.Findings, report.Findings)
	var packed bytes.Buffer
	testkit.OK(t, c.Report.Write(t.Context(), &packed))
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	testkit.OK(t, err)
	saved, err := fs.ReadFile(archive, "checkup.json")
	testkit.OK(t, err)
	testkit.Contains(t, string(saved), "is wrong.", "Undo took back")
	testkit.Lacks(t, string(saved), key)
}

func TestOneCheckRunsAtATimeAndEndsWithStopOrWithGander(t *testing.T) {
	held := testkit.Reply{Text: "Wait", Hold: make(chan struct{})}
	c := newClient(t, held, held)
	c.Doctor.Start()
	c.Doctor.Start()
	testkit.Eventually(t, "the model is asked", func() bool { return len(c.model.Requests()) == 1 })
	testkit.Equal(t, c.Doctor.State().Running.Doing.Key, "doctor.tryingModel")
	c.Doctor.Stop()
	testkit.Eventually(t, "the check has ended", func() bool { return c.Doctor.State().Running == nil })
	testkit.Equal(t, c.Doctor.State().Latest.Stopped, true)
	testkit.Equal(t, len(c.model.Requests()), 1)

	c.Doctor.Start()
	testkit.Eventually(t, "the model is asked again", func() bool { return len(c.model.Requests()) == 2 })
	c.Close()
	testkit.Equal(t, c.Doctor.State().Running, nil)
}
