package developer

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/builtin/filetool"
	"gander/backend/office/docread"
	"gander/backend/office/mailfile"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

var mailEndings = []string{".eml", ".msg"}

func isMailFile(path string) bool {
	return slices.Contains(mailEndings, strings.ToLower(filepath.Ext(path)))
}

// attachmentsAsZip packs the wanted attachments of a mail in memory, so that they are unpacked as any archive is.
// It also returns a sentence for each that is left out or gets another name.
func attachmentsAsZip(
	ctx context.Context,
	within *fence.Fence,
	path string,
	wanted []string,
) (_ *zip.Reader, notes []string, _ error) {
	data, err := filetool.ReadBytes(within, path)
	if err != nil {
		return nil, nil, err
	}
	attachments, err := docread.Attachments(ctx, path, data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	attachments, err = chooseNamed(attachments, wanted, func(a mailfile.Attachment) string { return a.Name })
	if err != nil {
		return nil, nil, fmt.Errorf("%s %w", path, err)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	// Some disks take names for the same that differ in letter case or Unicode form.
	key := func(name string) string { return strings.ToLower(text.Fold(name)) }
	taken, tried := map[string]bool{}, map[string]int{}
	for _, attachment := range attachments {
		if attachment.Err != nil {
			notes = append(notes, fmt.Sprintf("%q is not saved: %v.", attachment.Name, attachment.Err))
			continue
		}
		name := freeName(disk.LegalName(attachment.Name), func(name string) bool { return taken[key(name)] }, tried)
		taken[key(name)] = true
		if name != attachment.Name {
			notes = append(notes, fmt.Sprintf("%q is saved under another name.", attachment.Name))
		}
		if err := addStored(archive, name, attachment.Data); err != nil {
			return nil, nil, err
		}
	}
	if len(taken) == 0 {
		return nil, nil, fmt.Errorf("%s has no attachment to save. %s", path, strings.Join(notes, " "))
	}
	if err := archive.Close(); err != nil {
		return nil, nil, err
	}
	reader, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	return reader, notes, err
}

func addStored(archive *zip.Writer, name string, data []byte) error {
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Now()})
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return err
}

// markAttachments has the system treat saved attachments as a mail program's, and returns their names.
func markAttachments(folder string, archive *zip.Reader) (names []string) {
	for _, file := range archive.File {
		disk.MarkDownloaded(filepath.Join(folder, file.Name))
		names = append(names, file.Name)
	}
	return names
}
