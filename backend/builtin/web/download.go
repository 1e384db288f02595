package web

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

const maxDownloadBytes = 2 << 30

type downloadInput struct {
	URL  string `json:"url"`
	Path string `json:"path"`
}

func (downloadInput) Spec() tool.Spec {
	return tool.Spec{Name: "download_file", Reach: tool.ReachPaths, Offer: tool.OfferOnDemand}
}

func (in downloadInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbDownload, Object: fence.Short(folder, in.Path)}
}

func (in downloadInput) Plan(within *fence.Fence) tool.Plan {
	plan := planVisit(in.URL)
	path := within.Follow(in.Path)
	plan.Place = path
	plan.Writes = []string{path}
	plan.Count = 1
	plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase("effect.createsFile")}}
	if _, err := os.Lstat(path); err == nil && within.Access(path, true) == fence.Inside {
		plan.Err = fmt.Errorf("%s is there already; give another name", path)
	}
	return plan
}

func (in downloadInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	ctx, idle := withIdleTimer(ctx, call)
	defer idle.stop(nil)
	response, err := get(ctx, call, in.URL)
	if err != nil {
		return tool.Output{}, err
	}
	defer response.Body.Close()
	tooLarge := errors.New("it is larger than the limit of 2 GB")
	if response.ContentLength > maxDownloadBytes {
		return tool.Output{}, tooLarge
	}
	body := bufio.NewReader(io.TeeReader(response.Body, idle))
	head, err := body.Peek(filetool.HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return tool.Output{}, err
	}
	// A site that wants a sign-in often answers with a page, whatever was asked for.
	if err := filetool.FormatRefusal(call.Plan.Place, head); err != nil {
		return tool.Output{}, fmt.Errorf("nothing was saved: %w; check the address, or give a name that fits", err)
	}
	root, name, err := call.Fence.Open(call.Plan.Place, true)
	if err != nil {
		return tool.Output{}, err
	}
	defer root.Close()
	var size int64
	err = filetool.Create(root, name, 0o666, func(file io.Writer) (err error) {
		size, err = idle.copy(file, body, maxDownloadBytes, tooLarge)
		return err
	})
	var versions []chat.FileVersion
	if err == nil {
		disk.MarkDownloaded(call.Plan.Place)
		versions = filetool.MadeVersions(call.Fence, call.Plan.Place)
	}
	return tool.Output{
		Text:     fmt.Sprintf("Saved %s (%d bytes).", fence.Short(call.Fence.Folder, call.Plan.Place), size),
		Sources:  []chat.Source{{URL: response.Request.URL.String()}},
		Versions: versions,
	}, err
}
