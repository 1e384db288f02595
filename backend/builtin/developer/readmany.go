package developer

import (
	"context"
	"fmt"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/photo"
	"gander/backend/office/reading"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

const (
	// manyBytes, with maxNamesBytes added, stays under the size of result that the gate lets through whole.
	manyBytes = 47_000
	// maxNamesBytes is the room for the names of the files that are left for a later call.
	maxNamesBytes = 2_000
	maxFiles      = 200
	// maxTranscribed is how many pictures of one call go through OCR, which takes seconds for each.
	maxTranscribed = 20
)

// readMany reads whole files, from the one at Offset on, until the result is full.
func (in readInput) readMany(ctx context.Context, call tool.Invocation) (output tool.Output, _ error) {
	within := call.Fence
	paths := call.Plan.Reads[1:]
	maxBytes := pageSize(manyBytes, call)
	unlocker := filetool.NewUnlocker(call)
	transcribed := 0
	first := max(in.Offset, 1) - 1
	if first >= len(paths) {
		return output, fmt.Errorf("only %d files match", len(paths))
	}
	var notes, texts strings.Builder
	next := first
	for ; next < min(len(paths), first+maxFiles) && notes.Len()+texts.Len() < maxBytes; next++ {
		name := fence.Short(within.Folder, paths[next])
		path := disk.Real(paths[next])
		var content reading.Content
		raw, err := filetool.ReadBytes(within, path)
		if err == nil {
			content, err = in.read(ctx, unlocker, paths[next], raw)
		}
		if ctx.Err() != nil {
			return tool.Output{}, ctx.Err()
		}
		if err != nil {
			fmt.Fprintf(&notes, "Not read: %s: %s\n", name, chat.Head(err.Error(), 300))
			continue
		}
		if call.TextOnly && !content.Partial {
			transcribed += len(content.Pictures)
			if transcribed > maxTranscribed {
				break
			}
			content = photo.Transcribe(ctx, content)
		}
		body := content.Text + pictureNumbers(len(output.Pictures), len(content.Pictures))
		text := fmt.Sprintf("\n=== %s ===\n%s\n", name, strings.TrimSpace(body))
		if len(text) > maxBytes || content.Partial {
			fmt.Fprintf(&notes, "Not read: %s: it is too long to come with others; read it by itself\n", name)
			continue
		}
		textFits := notes.Len()+texts.Len()+len(text) <= maxBytes
		picturesFit := len(output.Pictures)+len(content.Pictures) <= reading.MaxPictures
		if !textFits || !picturesFit {
			break
		}
		texts.WriteString(text)
		output.Versions = append(output.Versions, filetool.Version(within, path, raw, in.showsAllOf(content)))
		output.Pictures = append(output.Pictures, pictures(content)...)
	}
	if first > 0 {
		fmt.Fprintf(&notes, "The %d before the offset are passed over.\n", first)
	}
	if rest := paths[next:]; len(rest) > 0 {
		const noRoom = "No room for %d more; read on with the same path and offset %d: %s\n"
		fmt.Fprintf(&notes, noRoom, len(rest), next+1, listNames(within.Folder, rest))
	}
	output.Text = fmt.Sprintf("%d of %d read.\n%s%s", len(output.Versions), len(paths), &notes, &texts)
	return output, nil
}

// pictureNumbers tells which of a result's pictures are one file's.
func pictureNumbers(before, count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("\n[Image %d of this result]", before+1)
	}
	return fmt.Sprintf("\n[Images %d to %d of this result]", before+1, before+count)
}

// listNames names as many files as fit into maxNamesBytes, and counts the others.
func listNames(folder string, paths []string) string {
	names := fence.Short(folder, paths[0])
	for i, path := range paths[1:] {
		if len(names) > maxNamesBytes {
			return fmt.Sprintf("%s and %d more", names, len(paths)-1-i)
		}
		names += ", " + fence.Short(folder, path)
	}
	return names
}
