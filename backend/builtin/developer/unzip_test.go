package developer

import (
	"archive/zip"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

// mailWith returns a mail with attachments, given by their names and contents.
func mailWith(pairs ...string) string {
	mail := "From: ann@example.com\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee attached.\n"
	for i := 0; i < len(pairs); i += 2 {
		const part = "--b\nContent-Type: text/plain; charset=iso-8859-1; name=%q\nContent-Transfer-Encoding: base64\n\n%s\n"
		mail += fmt.Sprintf(part, pairs[i], base64.StdEncoding.EncodeToString([]byte(pairs[i+1])))
	}
	return mail + "--b--\n"
}

func TestAttachmentsAreSavedByteForByteAndOverwriteNothing(t *testing.T) {
	f := newFixture(t)
	f.put("bill.eml", mailWith("a.csv", "Caf\xe9\r\n", "A.csv", "second", "../../out.txt", "third", "..", "fourth"))
	f.put("bill/a.csv", "mine")
	testkit.Contains(t, f.use("read_file", "path", "bill.eml"), "unzip_file saves")
	action := f.tools.Lookup("unzip_file").Describe(f.folder, testkit.Arguments("path", "bill.eml"))
	testkit.Equal(t, action.Verb, chat.VerbSaveAttachments)
	testkit.Equal(t, f.preview("unzip_file", "path", "bill.eml").Moves[0].Files, 4)
	testkit.Equal(t, testkit.Names(f.folder), []string{"bill", "bill.eml"})

	result := f.use("unzip_file", "path", "bill.eml")
	testkit.Contains(t, result, "Saved 4 attachments into bill (2)", `"../../out.txt" is saved under another name`)
	testkit.Equal(t, testkit.Names(f.folder, "bill (2)"), []string{"A (2).csv", "_", "a.csv", "out.txt"})
	testkit.Equal(t, testkit.Read(t, f.folder, "bill (2)/a.csv"), "Caf\xe9\r\n")
	testkit.Equal(t, testkit.Read(t, f.folder, "bill/a.csv"), "mine")
}

func TestOnlyTheNamedAttachmentsAreSaved(t *testing.T) {
	f := newFixture(t)
	f.put("bill.eml", mailWith("a.txt", "one", "b.txt", "two"))
	testkit.Contains(t, f.refusal("unzip_file", "path", "bill.eml", "names", []string{"c.txt"}), `no "c.txt"`, "b.txt")
	f.use("unzip_file", "path", "bill.eml", "names", []string{"b.txt"}, "to", "kept")
	testkit.Equal(t, testkit.Names(f.folder, "kept"), []string{"b.txt"})

	f.put("plain.eml", mailWith())
	testkit.Contains(t, f.refusal("unzip_file", "path", "plain.eml"), "no attachment")
	testkit.Equal(t, testkit.Names(f.folder), []string{"bill.eml", "kept", "plain.eml"})
}

func TestADamagedAttachmentIsNamedAndNotSaved(t *testing.T) {
	f := newFixture(t)
	f.put("cut.eml", strings.TrimSuffix(mailWith("a.txt", "one", "b.txt", "a longer text"), "A==\n--b--\n"))
	testkit.Contains(t, f.use("unzip_file", "path", "cut.eml"), "Saved 1 ", `"b.txt" is not saved: it is damaged`)
}

func TestOnlyTheNamedFilesAreUnpacked(t *testing.T) {
	f := newFixture(t)
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	testkit.OK(t, addStored(archive, "a", nil))
	testkit.OK(t, addStored(archive, "deep/b", nil))
	testkit.OK(t, archive.Close())
	f.put("box.zip", packed.String())
	testkit.Contains(t, f.use("unzip_file", "path", "box.zip", "names", []string{"deep/b"}), "Unpacked 1 ")
	testkit.Equal(t, testkit.Names(f.folder, "box"), []string{"deep"})
}
