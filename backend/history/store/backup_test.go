package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestADamagedChatComesBackFromItsLatestSoundBackup(t *testing.T) {
	s := newStore(t, "a")
	file := openA(t, s)
	folder := filepath.Join(s.root, "chats", "a")
	for day := range 5 {
		_, err := file.Append([]chat.Entry{{Prompt: "more"}})
		must(t, err)
		must(t, file.BackUp(time.Date(2030, 1, 1+day, 0, 0, 0, 0, time.UTC)))
	}
	file.Close()
	testkit.Equal(t, testkit.Names(folder, "backups"), []string{"2030-01-03.db", "2030-01-04.db", "2030-01-05.db"})

	// A sound chat is left alone.
	must(t, s.Recover("a"))
	testkit.Equal(t, testkit.Names(folder), []string{"backups", "chat.db"})

	testkit.Write(t, folder, "chat.db", "torn")
	testkit.Write(t, folder, "backups/2030-01-05.db", "torn too")
	_, err := s.Open("a")
	testkit.Problem(t, err, "problem.chatDamaged")
	must(t, s.Recover("a"))
	testkit.Equal(t, len(openA(t, s).Entries()), 5)
	testkit.Equal(t, testkit.Read(t, folder, testkit.Names(folder)[2]), "torn")
}

func TestAChatWithNoSoundBackupStaysAsItIs(t *testing.T) {
	s := newStore(t, "a")
	folder := filepath.Join(s.root, "chats", "a")
	testkit.Write(t, folder, "chat.db", "torn")
	testkit.Write(t, folder, "backups/2030-01-05.db", "torn too")
	testkit.Problem(t, s.Recover("a"), "problem.chatUnreadable")
	testkit.Equal(t, testkit.Read(t, folder, "chat.db"), "torn")

	must(t, os.RemoveAll(filepath.Join(folder, "backups")))
	_, err := s.Open("a")
	testkit.Problem(t, err, "problem.chatUnreadable")
}

func TestABackupFromAWrongYearDoesNotPassForTheLatest(t *testing.T) {
	s := newStore(t, "a")
	file := openA(t, s)
	now := time.Now()
	for day := range backupDays {
		must(t, file.BackUp(now.AddDate(5, 0, day)))
	}
	must(t, file.BackUp(now))
	if got := backupsOf(file.folder); len(got) != 1 || filepath.Base(got[0]) != now.Format(dayLayout) {
		t.Errorf("backups: %v", got)
	}
}
