package transcript

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLineBytes = 64 << 20
	// maxOpeningLines is how soon a file must say which app wrote it, to count as a transcript.
	maxOpeningLines = 200
)

// ErrNotTranscript is for a file that is not the JSON Lines of Claude Code, Codex or Pi.
var ErrNotTranscript = errors.New("it is not a transcript of Claude Code, Codex or Pi")

// Read takes a transcript of Claude Code, Codex or Pi, a line at a time.
func Read(ctx context.Context, file io.Reader, files Files) (Chat, error) {
	return readUntil(ctx, file, files, func(*builder) bool { return false })
}

// Peek reads only as far as the user's first message.
func Peek(ctx context.Context, file io.Reader) (Chat, error) {
	return readUntil(ctx, file, Discard, func(b *builder) bool { return b.firstPrompt != "" })
}

func readUntil(ctx context.Context, file io.Reader, files Files, enough func(*builder) bool) (Chat, error) {
	b := newBuilder(files)
	lines := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 64<<10)
	var line []byte
	var err error
	for opening := 0; err == nil && b.err == nil && !enough(b) && opening < maxOpeningLines; {
		line, err = readLine(lines, line[:0])
		if ctx.Err() != nil {
			return Chat{}, ctx.Err()
		}
		record := bytes.TrimSpace(line)
		if len(record) == 0 {
			continue
		}
		if b.App == "" {
			b.App = writerOf(record)
			opening++
		}
		if len(line) > maxLineBytes || !b.take(record) {
			b.Unknown++
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return Chat{}, err
	}
	if b.App == "" {
		return Chat{}, ErrNotTranscript
	}
	return b.finish()
}

// readLine reads past the end of a line that is too long, and keeps just enough of it to tell.
func readLine(lines *bufio.Reader, line []byte) ([]byte, error) {
	for {
		piece, err := lines.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func writerOf(line []byte) App {
	var record struct{ Type, SessionID string }
	decode(line, &record)
	switch {
	case record.Type == "session_meta":
		return AppCodex
	case record.Type == "session":
		return AppPi
	case record.SessionID != "":
		return AppClaude
	default:
		return ""
	}
}

// take reports whether it understood a line. Only Claude Code writes any before the one that names it.
func (b *builder) take(line []byte) bool {
	switch b.App {
	case AppCodex:
		return b.takeCodex(line)
	case AppPi:
		return b.takePi(line)
	default:
		return b.takeClaude(line)
	}
}
