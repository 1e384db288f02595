//go:build unix

package shellscan

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/testkit"
)

func linkedFolder(t *testing.T) string {
	folder := filledFolder(t)
	testkit.OK(t, os.Symlink("box/c", filepath.Join(folder, "link")))
	testkit.OK(t, os.Symlink("box/in", filepath.Join(folder, "door")))
	return folder
}

func TestReachInBash(t *testing.T) {
	expectFileEffects(
		t,
		AnalyseBash,
		linkedFolder(t),
		table{
			"ls | sort":             "||",
			"touch n; sleep 1":      "n||",
			"mkdir -p box new/deep": "new,new/deep||",
			"echo $(date) > a 2>/dev/null; cat a >> n":     "a,n|a|",
			"cat > n <<END\n$HOME\nEND":                    "n||",
			"sort a | tee -a b n":                          "b,n|b|",
			"rm -f *.tmp none":                             "x.tmp,y z.tmp||x.tmp,y z.tmp",
			`rm '*.tmp' \*.tmp`:                            "||",
			"rm -rf box/ link":                             "box,link||box,link",
			"mv a b":                                       "a,b|b|",
			"mv -n a b":                                    "||",
			"mv a b crate":                                 "a,b,crate/a,crate/b|crate/a|",
			"mkdir n && mv a n && echo done":               "a,n,n/a||",
			"mv a n; echo more >> n":                       "a,n|a|",
			"mv a box; rm -r box":                          "a,box,box/a||a,box",
			"mv x.tmp box; rm *.tmp":                       "box/x.tmp,x.tmp,y z.tmp||x.tmp,y z.tmp",
			"cp -R box crate; cp -R crate/. .":             "a,box/c,box/in/d,crate/box|a,box/c,box/in/d|",
			"echo > link":                                  "box/c,link|box/c|",
			"rm door/../c":                                 "box/c||box/c",
			"cd box && touch {e,f}":                        "box/e,box/f||",
			"(cd box; rm c); rm a":                         "a,box/c||a,box/c",
			"chmod -R 600 box; chmod -x a":                 "a,box||",
			"sed -i.old 's|a|b|g; /^#/d' a":                "a,a.old|a|",
			`for f in *.tmp; do cp "$f" "${f%.tmp}"; done`: "x,y z||",
			"[ -f a ] && rm a":                             "a||a",
			"find box -type f -name d -delete":             "box/in/d||box/in/d",
		},
		"sh job.sh",
		"rm $a",
		"rm $(cat a)",
		"echo $(pandoc a) > b",
		"cat <<END\n$(pandoc a)\nEND",
		"ls | xargs rm",
		"./rm a",
		"rm() { :; }; rm a",
		"PATH=. rm a",
		"cp -b a b",
		"cp -l a n",
		"cp -lt box a",
		"mv -T a b",
		"rmdir -p box/in",
		"ln a n",
		"rm -r door/",
		"cd nowhere; rm a",
		"cd; rm a",
		"cd door/..; rm a",
		"[ -f z ] && cd box; rm c",
		"[ -f z ] && mv a n; echo > n",
		"rm a &",
		"rm [a-z]",
		"rm -r .*",
		"echo > /dev/sda",
		"while :; do rm a; done",
		"n=a; read n; rm $n",
		"sed -i.old 's/a/b/w c' a",
		"sed -i.old 's/[/]/;s/w f/x/' a",
		"sed -i.old 1e a",
		"find . -newer a -delete",
		"touch box",
		"mv door door",
		"cp -R door/. n/",
		"mv z n && cd box; rm c",
	)
}

func randomScript(random *rand.Rand) string {
	names := []string{
		"a",
		"b",
		"n",
		"n/",
		"*.tmp",
		"*",
		"box",
		"box/",
		"box/*",
		"box/in",
		"crate",
		"crate/a",
		"link",
		"door",
		"door/d",
		"n/m",
		".",
		"'y z.tmp'",
	}
	steps := []string{
		"mv 1 2",
		"mv 1 2",
		"mv -n 1 2",
		"mv 1 2 3",
		"cp 1 2",
		"cp -R 1 2",
		"cp -R 1/. 2",
		"rm 1",
		"rm -rf 1",
		"rmdir 1",
		"mkdir 1",
		"mkdir -p 1",
		"touch 1",
		"echo new > 1",
		"echo more >> 1",
		"cat a | tee 1",
		"chmod 750 1",
		"sed -i.old s/text/word/ 1",
		"cd 1",
		"test -f 1",
		"ln -s 1 2",
		`for f in 1; do mv "$f" 2; done`,
	}
	var script strings.Builder
	for range 1 + random.IntN(4) {
		pick := func() string { return names[random.IntN(len(names))] }
		script.WriteString(
			strings.NewReplacer("1", pick(), "2", pick(), "3", pick()).Replace(steps[random.IntN(len(steps))]),
		)
		script.WriteString([]string{"; ", "; ", " && ", " && ", " || "}[random.IntN(5)])
	}
	return script.String() + "true"
}

func TestBashChangesNothingBeyondAnExactReach(t *testing.T) {
	exact := 0
	for seed := range uint64(*testkit.Seeds * 4) {
		script := randomScript(rand.New(rand.NewPCG(seed, 7)))
		folder := linkedFolder(t)
		effects := AnalyseBash(script).FileEffects(folder, nil)
		if !effects.Exact {
			continue
		}
		exact++
		before := versionsIn(t, folder)
		bash := exec.CommandContext(t.Context(), "bash", "-c", script)
		bash.Dir = folder
		// Many of the random steps fail, as they should.
		_ = bash.Run()
		expectOnlyForeseenChanges(t, script, folder, effects, before)
	}
	if exact < *testkit.Seeds {
		t.Errorf("only %d scripts had an exact reach", exact)
	}
}
