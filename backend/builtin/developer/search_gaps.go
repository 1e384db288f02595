package developer

import (
	"fmt"

	"gander/backend/office/docsearch"
	"gander/backend/safety/fence"
)

// These causes are known before a file is opened.
const (
	causeInCloud      docsearch.Cause = "inCloud"
	causeLink         docsearch.Cause = "link"
	causeHiddenFolder docsearch.Cause = "hiddenFolder"
	causeBundle       docsearch.Cause = "bundle"
)

// causeWordings puts each cause into words, with those first that are the likeliest to hide what is sought.
var causeWordings = []struct {
	cause   docsearch.Cause
	wording string
}{
	{docsearch.CauseScan, "scans"},
	{docsearch.CauseLocked, "locked with a password"},
	{causeInCloud, "only in the cloud"},
	{docsearch.CauseTooLarge, "too large"},
	{docsearch.CauseDamaged, "damaged"},
	{docsearch.CauseUnreadable, "unreadable"},
	{docsearch.CauseLeftOut, "left out in reading"},
	{docsearch.CausePicture, "pictures"},
	{docsearch.CauseUnknownKind, "of an unknown kind"},
	{causeLink, "links to folders, or to what is out of reach"},
	{causeHiddenFolder, "hidden folders or packages, which are searched only if given as the path"},
	{causeBundle, "apps, libraries or documents that count as one file"},
}

// An unsearched value holds what a search has not looked at.
type unsearched struct {
	names map[docsearch.Cause][]string
	// ignored counts what the user's ignore lists name. The model is not told those names.
	ignored int
}

// add notes a file, or the part of one that is given.
func (u *unsearched) add(cause docsearch.Cause, name, part string) {
	if part != "" {
		name += " (" + part + ")"
	}
	if u.names == nil {
		u.names = map[docsearch.Cause][]string{}
	}
	u.names[cause] = append(u.names[cause], name)
}

// addWalk notes the folders that a walk from root has not entered.
func (u *unsearched) addWalk(walked *findings, root string) {
	for cause, paths := range map[docsearch.Cause][]string{
		docsearch.CauseUnreadable: walked.unreadable,
		causeHiddenFolder:         walked.hidden,
		causeBundle:               walked.unopened,
	} {
		for _, path := range paths {
			u.add(cause, fence.Short(root, path), "")
		}
	}
	u.ignored += walked.ignored
}

// notes returns a line for each cause. The error says why OCR could not run, if it was tried.
func (u *unsearched) notes(ocrErr error) (lines []string) {
	for _, known := range causeWordings {
		if names := u.names[known.cause]; names != nil {
			lines = append(lines, fmt.Sprintf("[Not searched, as %s: %s.]", known.wording, fence.ListNames(names)))
		}
	}
	if u.ignored > 0 {
		lines = append(
			lines,
			fmt.Sprintf("[Files or folders not searched, by the user's ignore lists: %d.]", u.ignored),
		)
	}
	if ocrErr != nil {
		lines = append(lines, fmt.Sprintf("[OCR did not run: %v. read_file shows scans and pictures.]", ocrErr))
	} else if u.names[docsearch.CauseScan] != nil || u.names[docsearch.CausePicture] != nil {
		lines = append(lines, "[To search scans and pictures too, set ocr. It takes seconds for each page, once.]")
	}
	if names := u.names[docsearch.CauseOCR]; names != nil {
		lines = append(
			lines,
			fmt.Sprintf("[Read by OCR, which may miss or misread words: %s.]", fence.ListNames(names)),
		)
	}
	return lines
}
