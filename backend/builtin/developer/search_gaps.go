package developer

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
	{causeHiddenFolder, "hidden folders or packages, unless given as the path"},
	{causeBundle, "apps, libraries or documents that count as one file"},
}

// maxGapNames is how many names or endings are given for one cause, since they stand before every result.
const maxGapNames = 3

// A gapKind is what the files in one line of the notes have in common.
type gapKind struct {
	cause     docsearch.Cause
	isPartial bool
}

// An unsearched value holds what a search has not looked at.
type unsearched struct {
	names map[gapKind][]string
	// readByOCR holds the files in which words may have been missed.
	readByOCR []string
	// unopened counts the files that match the pattern, but were passed over before they were opened.
	unopened int
	// ignored counts what the user's ignore lists name. The model is not told those names.
	ignored int
}

// add notes a whole file or folder.
func (u *unsearched) add(cause docsearch.Cause, name string) {
	u.addGap(docsearch.FileGap{File: docsearch.File{Name: name}, Gap: docsearch.Gap{Cause: cause}})
}

// addGap notes a file, or a part of one.
func (u *unsearched) addGap(gap docsearch.FileGap) {
	name := gap.File.Name
	if gap.Cause == docsearch.CauseOCR {
		u.readByOCR = append(u.readByOCR, name)
		return
	}
	if gap.Part != "" {
		name += " (" + gap.Part + ")"
	}
	if u.names == nil {
		u.names = map[gapKind][]string{}
	}
	kind := gapKind{cause: gap.Cause, isPartial: gap.IsPartial}
	u.names[kind] = append(u.names[kind], name)
}

// addWalk notes the folders that a walk from root has not entered.
func (u *unsearched) addWalk(walked *findings, root string) {
	for cause, paths := range map[docsearch.Cause][]string{
		docsearch.CauseUnreadable: walked.unreadable,
		causeHiddenFolder:         walked.hidden,
		causeBundle:               walked.unopened,
	} {
		for _, path := range paths {
			u.add(cause, fence.Short(root, path))
		}
	}
	u.ignored += walked.ignored
}

// notes returns a line for each cause. The error says why OCR could not run, if it was tried.
func (u *unsearched) notes(withOCR bool, ocrErr error) (lines []string) {
	for _, known := range causeWordings {
		for _, isPartial := range []bool{false, true} {
			kind := gapKind{cause: known.cause, isPartial: isPartial}
			if names := u.names[kind]; names != nil {
				lines = append(lines, kind.note(known.wording, names, !withOCR && ocrErr == nil))
			}
		}
	}
	if u.ignored > 0 {
		const ignored = "[Files or folders not searched, by the user's ignore lists: %d.]"
		lines = append(lines, fmt.Sprintf(ignored, u.ignored))
	}
	if ocrErr != nil {
		lines = append(lines, fmt.Sprintf("[OCR did not run: %v. read_file shows scans and pictures.]", ocrErr))
	}
	if u.readByOCR != nil {
		lines = append(lines, fmt.Sprintf("[Read by OCR, which may miss or misread words: %s.]", firstFew(u.readByOCR)))
	}
	return lines
}

// note returns the line for the files of one kind.
func (k gapKind) note(wording string, names []string, offersOCR bool) string {
	subject := "Not searched"
	if k.isPartial {
		subject = "Searched except for a part"
	}
	if k.cause == docsearch.CausePicture || k.cause == docsearch.CauseUnknownKind {
		names = countByEnding(names)
	}
	advice := ""
	if offersOCR && (k.cause == docsearch.CausePicture || k.cause == docsearch.CauseScan) {
		advice = " Set ocr to read them."
	}
	return fmt.Sprintf("[%s, as %s: %s.%s]", subject, wording, firstFew(names), advice)
}

// countByEnding returns texts such as "12 .jpg", the commonest ending first.
func countByEnding(names []string) (counted []string) {
	counts := map[string]int{}
	for _, name := range names {
		counts[cmp.Or(strings.ToLower(filepath.Ext(name)), "with no ending")]++
	}
	byCount := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	others := len(names)
	for _, ending := range slices.SortedFunc(maps.Keys(counts), byCount) {
		if len(counted) == maxGapNames-1 && len(counts) > maxGapNames {
			return append(counted, fmt.Sprintf("%d others", others))
		}
		counted = append(counted, fmt.Sprintf("%d %s", counts[ending], ending))
		others -= counts[ending]
	}
	return counted
}

func firstFew(names []string) string {
	if len(names) <= maxGapNames {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxGapNames], ", "), len(names)-maxGapNames)
}
