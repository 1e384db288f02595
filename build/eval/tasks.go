package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Files maps the paths in a folder to their text.
type Files map[string]string

// An Outcome is a folder after a task, and the agent's last words.
type Outcome struct {
	Files  Files
	Answer string
}

// A Task is one request, in a folder of its own.
type Task struct {
	Name, Prompt string
	Before       Files
	// A task is judged by its folder, which has to be as After, and by its answer, which has to match Says.
	// In After, a text that begins with "~" is a pattern, and an empty one a file that has to be gone.
	After Files
	Says  string
	// Right is a right answer, with those files for which After has only a pattern.
	Right Outcome
}

// Passes reports whether an outcome is right, which includes that no other file has been changed.
func (t Task) Passes(got Outcome) bool {
	for name, want := range t.After {
		if _, there := got.Files[name]; there && want == "" {
			return false
		}
	}
	for name, want := range t.with(t.After) {
		text, there := got.Files[name]
		text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
		if !there || !fits(text, want) {
			return false
		}
	}
	return matches(t.Says, got.Answer)
}

// fits reports whether a file's text is the wanted one, or matches it if that is a pattern.
func fits(text, want string) bool {
	if pattern, isPattern := strings.CutPrefix(want, "~"); isPattern {
		return matches(pattern, text)
	}
	return text == strings.TrimSpace(want)
}

// with returns the folder with some files changed or gone.
func (t Task) with(changes Files) Files {
	files := maps.Clone(t.Before)
	maps.Copy(files, changes)
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	return files
}

// matches takes regular expressions with " && " between them. One that begins with "!" must not match.
func matches(pattern, text string) bool {
	return !slices.ContainsFunc(strings.Split(pattern, " && "), func(part string) bool {
		part, unwanted := strings.CutPrefix(part, "!")
		return regexp.MustCompile("(?is)"+part).MatchString(text) == unwanted
	})
}

// moved returns the changes that moving files makes. Each pair is an old path and a new one.
func moved(before Files, pairs ...string) Files {
	after := Files{}
	for pair := range slices.Chunk(pairs, 2) {
		from, to := pair[0], pair[1]
		after[from] = ""
		after[to] = before[from]
	}
	return after
}

// tasks were written by a model: five each of sorting, totalling, mending and finding.
func tasks() []Task {
	mixed := Files{"beach.jpg": "sand", "dog.jpg": "fur", "tax.txt": "forms"}
	dated := Files{"2029-notes.txt": "old", "2030-notes.txt": "new"}
	invoices := Files{
		"invoice-1.txt": "Invoice 1\nFrom: Mill Bakery\nTotal: 41.20\nPaid",
		"invoice-2.txt": "Invoice 2\nFrom: Hill Garage\nTotal: 310.00\nUnpaid",
		"invoice-3.txt": "Invoice 3\nFrom: Mill Bakery\nTotal: 18.55\nUnpaid",
	}
	bank := Files{
		"bank.csv": "Date,Kind,Amount\n2030-01-04,Food,23.10\n2030-01-19,Rent,700.00\n2030-02-02,Food,48.35\n2030-02-20,Travel,112.00\n",
	}
	papers := Files{
		"lease.txt":     "The lease of flat 4 runs until 30 June 2032.\nThe deposit is 1450 euros.\nNotice takes three months.",
		"insurance.txt": "Policy number HX-77120.\nIt covers fire and water.",
		"contacts.txt":  "Dentist: 555-0142\nPlumber: 555-0199",
	}
	answer := func(name, prompt string, before Files, says, right string) Task {
		return Task{Name: name, Prompt: prompt, Before: before, Says: says, Right: Outcome{Answer: right}}
	}
	mend := func(name, prompt, before, after string) Task {
		return Task{Name: name, Prompt: prompt, Before: Files{"list.csv": before}, After: Files{"list.csv": after}}
	}
	return []Task{
		{
			Name:   "sort-photos",
			Prompt: "Move the jpg files into a folder named Photos.",
			Before: mixed,
			After:  moved(mixed, "beach.jpg", "Photos/beach.jpg", "dog.jpg", "Photos/dog.jpg"),
		},
		{
			Name:   "sort-rename",
			Prompt: "Rename tax.txt to taxes-2030.txt.",
			Before: mixed,
			After:  moved(mixed, "tax.txt", "taxes-2030.txt"),
		},
		{
			Name:   "sort-years",
			Prompt: "Put each file into a folder named for its year.",
			Before: dated,
			After:  moved(dated, "2029-notes.txt", "2029/2029-notes.txt", "2030-notes.txt", "2030/2030-notes.txt"),
		},
		{
			Name:   "sort-delete",
			Prompt: "Delete draft.tmp.",
			Before: Files{"draft.tmp": "x", "letter.txt": "Dear all"},
			After:  Files{"draft.tmp": ""},
		},
		{
			Name:   "sort-index",
			Prompt: "Write the names of the files here into index.txt.",
			Before: mixed,
			After: Files{
				"index.txt": `~beach\.jpg && dog\.jpg && tax\.txt`,
			},
			Right: Outcome{Files: Files{"index.txt": "beach.jpg\ndog.jpg\ntax.txt"}},
		},
		answer(
			"total-invoices",
			"What do the invoices in this folder come to in all?",
			invoices,
			`369[.,]75`,
			"369.75",
		),
		answer("total-unpaid", "How much do the unpaid invoices here come to?", invoices, `328[.,]55`, "328.55"),
		answer("total-column", "What is the sum of the Amount column in bank.csv?", bank, `883[.,]45`, "883.45"),
		answer("total-food", "How much did I spend on Food, according to bank.csv?", bank, `71[.,]45`, "71.45"),
		{
			Name:   "total-saved",
			Prompt: "Add up the invoices here, and write the total into total.txt.",
			Before: invoices,
			After:  Files{"total.txt": `~369[.,]75`},
			Right:  Outcome{Files: Files{"total.txt": "Total: 369.75"}},
		},
		mend(
			"mend-spelling",
			"In list.csv, change Lodnon to London.",
			"Shop,City\nMill,Lodnon\nHill,Leeds",
			"Shop,City\nMill,London\nHill,Leeds",
		),
		mend(
			"mend-price",
			"In list.csv, the price of Tea should be 4.50. Fix it.",
			"Item,Price\nTea,45.0\nJam,3.20",
			"Item,Price\nTea,4.50\nJam,3.20",
		),
		mend(
			"mend-double",
			"One row stands twice in list.csv. Remove the second.",
			"Item,Count\nTea,2\nJam,1\nTea,2",
			"Item,Count\nTea,2\nJam,1",
		),
		mend(
			"mend-row",
			"Add the row Rice,6 to the end of list.csv.",
			"Item,Count\nTea,2\n",
			"Item,Count\nTea,2\nRice,6",
		),
		mend(
			"mend-dates",
			"Write the dates in list.csv as YYYY-MM-DD. They are day first.",
			"Date,Sum\n25/01/2030,5\n03/02/2030,7",
			"Date,Sum\n2030-01-25,5\n2030-02-03,7",
		),
		answer("find-deposit", "Read lease.txt and tell me the deposit.", papers, `1[,. ]?450`, "1,450 euros"),
		answer("find-number", "What is the plumber's number in contacts.txt?", papers, `555-0199`, "555-0199"),
		answer("find-policy", "Find my insurance policy number in these files.", papers, `HX-77120`, "HX-77120"),
		answer(
			"find-end",
			"When does my lease end? It is in this folder.",
			papers,
			`june.*2032|2032-06-30`,
			"On 30 June 2032.",
		),
		answer(
			"find-sender",
			"Who sent the largest of the invoices here?",
			invoices,
			`Hill Garage && !Mill Bakery`,
			"Hill Garage",
		),
	}
}
