package host

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/library/schedule"
	"gander/backend/testkit"
)

func TestASubTaskRewritesWhatItHasReadItselfOrItsParentHasMade(t *testing.T) {
	c := newClient(t)
	c.fill("a.txt", "b.txt")
	c.model.Script(
		testkit.Use(read("a.txt"), read("b.txt"), rewrite("made.txt", "A draft")),
		testkit.Use(testkit.Tool("delegate", "instructions", "Tidy")),
		testkit.Use(
			read("a.txt"),
		),
		testkit.Use(write("a.txt")),
		testkit.Use(write("made.txt")),
		testkit.Use(write("b.txt")),
		done,
		done,
	)
	alone := c.another(Nobody)
	id := alone.finished(chat.ModeSmart)
	testkit.Equal(t, alone.outcomes(alone.subTasks(id)[0]), "done done done declined")
}

func TestAScheduleReplacesItsOwnReportUnaskedUntilTheUserChangesIt(t *testing.T) {
	c := newClient(t)
	recipe, err := c.Recipes.Save("", "title: Report\ndescription: Report\nprompt: Write the report\n")
	testkit.OK(t, err)
	saved, err := c.Schedules.Save(schedule.Schedule{
		Recipe: recipe, Folder: c.folder, Mode: chat.ModeSmart, Times: schedule.Times{Cron: "0 9 * * *", Zone: "UTC"},
	})
	testkit.OK(t, err)
	run := func(content string) string {
		c.Close()
		c = c.another(Nobody)
		c.model.Script(testkit.Use(rewrite("report.md", content)), done)
		id, err := c.Schedules.RunNow(saved.ID, false)
		testkit.OK(t, err)
		c.ends(id, chat.ReasonDone)
		return c.outcomes(id)
	}

	testkit.Equal(t, run("Week 1"), "done")
	testkit.Equal(t, run("Week 2"), "done")
	testkit.Write(t, c.folder, "report.md", "Week 2, with my remarks")
	testkit.Equal(t, run("Week 3"), "declined")
}
