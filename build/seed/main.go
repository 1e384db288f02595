// Command seed fills a folder with chats for the benchmarks: "Long" has 5,000 messages, "Short" 50, and the others 2.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host"
	"gander/backend/platform/profile"
)

const sentence = "The **rent** is due on the first, and the deposit comes back within a month. "

var answer = strings.Repeat(sentence, 4) + "\n\n- One\n- Two\n"

func main() {
	count := flag.Int("chats", 2, "how many")
	flag.Parse()
	chats := store.New(flag.Arg(0))
	var err error
	for i := range *count - 2 {
		err = errors.Join(err, add(chats, fmt.Sprint("Chat ", i), 2))
	}
	err = errors.Join(err, add(chats, "Long", 5000), add(chats, "Short", 50))
	chats.Close()
	// A user's chats have been indexed as they were written.
	h := host.New(host.Options{Profile: profile.Under(flag.Arg(0)), Audience: host.Nobody})
	_, searchErr := h.Search.Search(context.Background(), "rent")
	h.Close()
	if err != nil || searchErr != nil {
		log.Fatal(errors.Join(err, searchErr))
	}
}

func add(chats *store.Store, title string, messages int) error {
	model := chat.Model{Provider: "llamacpp", Name: "vast"}
	file, err := chats.Create(chat.Summary{
		ID:     chat.NewID(),
		Title:  title,
		Named:  true,
		Folder: os.TempDir(),
		Model:  model,
		Mode:   chat.ModeChat,
	})
	if err != nil {
		return err
	}
	defer file.Close()
	var entries []chat.Entry
	for i := range messages / 2 {
		entries = append(
			entries,
			chat.Entry{Prompt: fmt.Sprint(title, " question ", i)},
			chat.Entry{Context: chat.TurnContext("")},
			chat.Entry{Reply: &chat.Reply{Model: model, Text: answer}},
			chat.Entry{End: &chat.End{Reason: chat.ReasonDone}},
		)
	}
	_, err = file.Append(entries)
	return err
}
