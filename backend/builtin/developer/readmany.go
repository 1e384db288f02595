package developer

import (
	"context"
	"fmt"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docread"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

const (
	// With the names of those that had no room, this stays under what the gate lets through whole.
	manyBytes   = 47_000
	waitingSize = 2_000
	maxFiles    = 200
)

// readMany reads whole files, from the one at Offset on, until the result is full.
func (in readInput) readMany(
	ctx context.Context,
	within *fence.Fence,
	paths []string,
	bytes int,
) (output tool.Output, _ error) {
	first := max(in.Offset, 1) - 1
	if first >= len(paths) {
		return output, fmt.Errorf("only %d files match", len(paths))
	}
	var notes, texts strings.Builder
	read, next := 0, first
	for ; next < min(len(paths), first+maxFiles) && notes.Len()+texts.Len() < bytes; next++ {
		name := fence.Short(within.Folder, paths[next])
		var content docread.Content
		raw, err := filetool.ReadBytes(within, disk.Real(paths[next]))
		if err == nil {
			content, err = in.read(ctx, name, raw)
		}
		if ctx.Err() != nil {
			return tool.Output{}, ctx.Err()
		}
		text := fmt.Sprintf(
			"\n=== %s ===\n%s\n",
			name,
			strings.TrimSpace(content.Text+pictureNumbers(len(output.Pictures), len(content.Pictures))),
		)
		if err != nil {
			fmt.Fprintf(&notes, "Not read: %s: %s\n", name, chat.Head(err.Error(), 300))
			continue
		}
		if len(text) > bytes || content.Partial {
			fmt.Fprintf(&notes, "Not read: %s: it is too long to come with others; read it by itself\n", name)
			continue
		}
		if notes.Len()+texts.Len()+len(text) > bytes ||
			len(output.Pictures)+len(content.Pictures) > docread.MaxPictures {
			break
		}
		texts.WriteString(text)
		output.Versions = append(
			output.Versions,
			filetool.Version(within, disk.Real(paths[next]), raw, in.showsAllOf(content)),
		)
		read = read + 1
		output.Pictures = append(output.Pictures, pictures(content)...)
	}
	if first > 0 {
		fmt.Fprintf(&notes, "The %d before the offset are passed over.\n", first)
	}
	if next < len(paths) {
		fmt.Fprintf(
			&notes,
			"No room for %d more; read on with the same path and offset %d: %s\n",
			len(paths)-next,
			next+1,
			waiting(within.Folder, paths[next:]),
		)
	}
	output.Text = fmt.Sprintf("%d of %d read.\n%s%s", read, len(paths), &notes, &texts)
	return output, nil
}

// pictureNumbers tells which of a result's pictures are one file's.
func pictureNumbers(before, count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("\n[Picture %d]", before+1)
	}
	return fmt.Sprintf("\n[Pictures %d to %d]", before+1, before+count)
}

func waiting(folder string, paths []string) string {
	names := fence.Short(folder, paths[0])
	for i, path := range paths[1:] {
		if len(names) > waitingSize {
			return fmt.Sprintf("%s and %d more", names, len(paths)-1-i)
		}
		names += ", " + fence.Short(folder, path)
	}
	return names
}
