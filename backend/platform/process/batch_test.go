package process

import "testing"

func TestABatchFileGetsItsArgumentsAsText(t *testing.T) {
	line, err := batchLine([]string{`C:\Program Files\npx.cmd`, `a&b`, `say "hi"`, `%PATH%`, `C:\dir\`, ``})
	want := `cmd.exe /e:on /v:off /d /s /c ""C:\Program Files\npx.cmd" "a&b" "say ""hi""" "%%cd:~,%PATH%%cd:~,%" "C:\dir\\" """`
	if line != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", line, err, want)
	}
	if _, err := batchLine([]string{"x.cmd", "a\ncalc"}); err == nil {
		t.Error("a line break, which would end the command, is let through")
	}
}
