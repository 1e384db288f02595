// Package logs keeps what Gander notes about its own work. That is never the text of a chat.
package logs

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"gopkg.in/natefinch/lumberjack.v2"
)

const (
	megabytes = 2
	oldFiles  = 3
)

// New returns a logger that writes lines of JSON into a folder, and warnings to standard error too. Both pass redact.
func New(folder string, redact func(string) string) *slog.Logger {
	file := &lumberjack.Logger{Filename: filepath.Join(folder, "gander.log"), MaxSize: megabytes, MaxBackups: oldFiles}
	hide := func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny && attr.Key != slog.LevelKey {
			attr.Value = slog.StringValue(redact(attr.Value.String()))
		}
		return attr
	}
	return slog.New(slog.NewMultiHandler(
		slog.NewJSONHandler(brief{file}, &slog.HandlerOptions{ReplaceAttr: hide}).
			WithAttrs([]slog.Attr{slog.Int("pid", os.Getpid())}),
		slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: hide, Level: slog.LevelWarn}),
	))
}

// brief holds the file only for one line, so that several processes can share and rotate it.
type brief struct{ io.WriteCloser }

func (b brief) Write(line []byte) (int, error) {
	defer b.Close()
	return b.WriteCloser.Write(line)
}
