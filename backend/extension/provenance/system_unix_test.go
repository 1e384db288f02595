//go:build unix

package provenance

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestEachPlaceAndLinkIsJudged(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	testkit.OK(t, err)
	at := func(name string) string { return filepath.Join(top, name) }
	for name := range strings.FieldsSeq(`home/own home/loose tmp/deep/dropped tmpfiles/own shared/mine/own etc/own
		usr/bin/packaged usr/bin/planted usr/local/bin/own`) {
		testkit.Write(t, top, name, "")
	}
	testkit.OK(t, os.Chmod(at("home/loose"), 0o777))
	testkit.OK(t, os.Chmod(at("shared"), 0o777|os.ModeSticky))
	for link, target := range map[string]string{
		"bin": "usr/bin", "home/deep": "../tmp/deep", "tmp/home": "../home", "home/loop": "loop",
		"home/toTemp": at("tmp/deep/dropped"), "tmp/toHome": "../home/own", "home/viaTemp": "../tmp/toHome",
		"home/upFromLink": "deep/../deep/dropped", "shared/toHome": "../home/own", "home/toPlanted": "../bin/planted",
		"usr/bin/chosen": "../../etc/alternative", "etc/alternative": "../bin/packaged", "usr/bin/toHome": "../../home/own",
	} {
		testkit.OK(t, os.Symlink(target, at(link)))
	}
	s := system{tempFolders: []string{at("tmp"), at("absent")}, systemFolders: []string{at("bin")}, top: top}
	s.installed = func(_ context.Context, path string) bool { return path == at("usr/bin/packaged") }

	for want, names := range map[Suspicion]string{
		"":            "home/own home/missing home/loop tmpfiles/own usr/local/bin/own usr/bin/packaged bin/packaged bin/chosen",
		InTemp:        "tmp/deep/dropped home/toTemp tmp/toHome home/viaTemp home/deep/dropped tmp/home/own home/upFromLink",
		WorldWritable: "home/loose shared/mine/own shared/toHome",
		NotFromSystem: "usr/bin/planted bin/planted home/toPlanted usr/bin/toHome",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := s.suspect(t.Context(), at(name)); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}
