package profile

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"gopkg.in/natefinch/lumberjack.v2"
)

const (
	logMegabytes = 2
	oldLogFiles  = 3
)

// NewLogger returns a logger that writes lines of JSON into the logs folder, and warnings to standard error too.
// Both pass through redact. The log is for what Gander notes about its own work, and never holds the text of a chat.
func (p Profile) NewLogger(redact func(string) string) *slog.Logger {
	file := &lumberjack.Logger{
		Filename:   filepath.Join(p.LogsFolder(), "gander.log"),
		MaxSize:    logMegabytes,
		MaxBackups: oldLogFiles,
	}
	hide := func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny && attr.Key != slog.LevelKey {
			attr.Value = slog.StringValue(redact(attr.Value.String()))
		}
		return attr
	}
	toFile := slog.NewJSONHandler(closeAfterWrite{file}, &slog.HandlerOptions{ReplaceAttr: hide})
	toStderr := slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: hide, Level: slog.LevelWarn})
	pid := []slog.Attr{slog.Int("pid", os.Getpid())}
	return slog.New(slog.NewMultiHandler(toFile.WithAttrs(pid), toStderr))
}

// closeAfterWrite holds the file open only for one line, so that several processes can share and rotate it.
type closeAfterWrite struct{ io.WriteCloser }

func (w closeAfterWrite) Write(line []byte) (int, error) {
	n, err := w.WriteCloser.Write(line)
	return n, errors.Join(err, w.Close())
}
