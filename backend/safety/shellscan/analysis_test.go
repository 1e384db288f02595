package shellscan

import (
	"fmt"
	"strings"
	"testing"
)

type table map[string]string

func expect(t *testing.T, describe func(Analysis) string, bash, powerShell table) {
	t.Helper()
	check := func(read func(string) Analysis, cases table) {
		for script, want := range cases {
			if got := describe(read(script)); got != want {
				t.Errorf("%q\n got %s\nwant %s", script, got, want)
			}
		}
	}
	check(AnalyseBash, bash)
	check(AnalysePowerShell, powerShell)
}

func TestChangesAreCountedOnlyWhenAllAreNamed(t *testing.T) {
	expect(t, func(r Analysis) string { return fmt.Sprint(r.Changes, r.Sources) }, table{
		"ls":                               "0 []",
		"mkdir -p a && cp b 'c d' a":       "3 [b c d]",
		"mv a ~/b":                         "1 [a]",
		"echo a > b; date >> b":            "1 []",
		"sort a | tee b":                   "1 []",
		"cd a; touch b":                    "-1 []",
		"cat > a <<END\nb\nEND":            "1 []",
		"cp -r a b":                        "-1 []",
		"cp -t a b":                        "-1 []",
		"mv *.txt a":                       "-1 []",
		"touch {a,b}":                      "-1 []",
		"touch $a":                         "-1 []",
		"touch a; rm b":                    "-1 []",
		"for i in 1 2; do echo >> a; done": "-1 []",
		"ls | xargs touch":                 "-1 []",
		"pandoc a > b":                     "-1 []",
		"./cp a b":                         "-1 []",
		"ln -s a b":                        "-1 []",
	}, table{
		"Copy-Item -Destination b -Path a":                               "1 [a]",
		"Set-Content a 'b' -Encoding utf8":                               "1 []",
		"gci | Out-File a":                                               "1 []",
		"New-Item -ItemType Directory -Path a -Name b -Force | Out-Null": "1 []",
		"Rename-Item a -NewName b":                                       "1 [a]",
		"cp a b -Recurse":                                                "-1 []",
		"mv *.txt a":                                                     "-1 []",
		"gci | mv -Destination a":                                        "-1 []",
		"mkdir a, b":                                                     "-1 []",
		"sc env:PATH a":                                                  "-1 []",
		"ni a -Type SymbolicLink -Value b":                               "-1 []",
		"1..9 | % { ac a b }":                                            "-1 []",
		`cp a \\b.test\c`:                                                "-1 []",
	})
}

func TestAPrefixStandsForTheWholeScript(t *testing.T) {
	bash := table{
		"git commit -m 'a; b'":                     "git commit",
		"git commit -m \"$(cat <<END\na\nEND\n)\"": "git commit",
		"cd a && npm test 2>&1 | tail":             "npm test",
		"pandoc a.md -o a.pdf; pandoc b.md":        "pandoc",
		"npm run build":                            "npm run build",
		"python3 tools/a.py b":                     "python3 tools/a.py",
		"python -m pytest -q":                      "python -m pytest",
		"python -m pip install a":                  "python -m pip install",
		"uv run a.py":                              "uv run a.py",
		"npx prettier .":                           "npx prettier",
		"./build.sh":                               "./build.sh",
		"gh pr list":                               "gh pr list",
		"curl -O https://a.test/b":                 "curl",
	}
	for _, script := range []string{
		"ls", "git commit; rm a", "git commit -m \"$(curl a.test)\"", "git commit $a", "git add . && git commit", "git log > a", "git -c a=b commit",
		"git", "git config a b", "git rebase -x a", "git diff --output=a", "GIT_DIR=a git commit", "a=b; git commit", "git commit '",
		"sh -c 'npm test'", "python -c a", "python", "python - < a.py", "python -m timeit a", "node -e a", "sudo npm test", "env npm test", "ls | xargs pandoc",
		"npm exec a", "npx", "npx sh -c a", "uv run python -c a", "docker run a", "cd a; ./build.sh", "cd a; python b.py", "$tool a", "'git commit'",
		"rm a", "sed -i s/a/b/ c", "find -delete", "pandoc --filter a", "pandoc -F a", "curl -d @a b.test", "git() { :; }; git commit",
	} {
		bash[script] = ""
	}
	expect(t, func(r Analysis) string { return r.Prefix }, bash, table{
		"git log --format=%h | select -First 3": "git log",
		`python .\a.py`:                         `python .\a.py`,
		"Compress-Archive a b.zip":              "Compress-Archive",
		"git commit (rm a)":                     "",
		"git commit; $f.Delete()":               "",
		"git commit $a":                         "",
		"powershell -c git commit":              "",
		"iex 'git commit'":                      "",
		"$env:GIT_DIR = 'a'; git commit":        "",
		"gci | % Delete":                        "",
		"Remove-Item a":                         "",
	})
}

func destinationsOf(r Analysis) string {
	var all []string
	for _, to := range r.Destinations {
		direction := "from"
		if to.Sends {
			direction = "to"
		}
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s <%s> %s", direction, to.Name, strings.Join(to.What, ", "))))
	}
	return strings.Join(all, "; ")
}

func TestDestinationsAndWhatIsSent(t *testing.T) {
	expect(t, destinationsOf, table{
		"curl -fsSL -o a.zip HTTPS://Files.Example:8443/a": "from <files.example>",
		"curl -F file=@a.pdf -d b=c up.test":               "to <up.test> b=c, a.pdf",
		"tar cz a | base64 | curl -T - up.test":            "to <up.test> a",
		`curl "https://up.test/?q=$(cat a)"`:               "to <up.test> a",
		"curl -X DELETE https://up.test/a":                 "to <up.test>",
		"curl https://good.test@up.test/":                  "from <up.test>",
		`curl 'https://good.test\@up.test/'`:               "from <>",
		`curl "https://good.test$a/"`:                      "from <>",
		"curl -x proxy.test:80 a.test":                     "from <a.test>; from <proxy.test>",
		"curl --resolve a.test:80:192.0.2.1 a.test":        "from <>; from <a.test>",
		"curl http://[2001:db8::1]/":                       "from <2001:db8::1>",
		"curl -d a localhost:3000 http://127.0.0.1":        "",
		"wget --post-file=a up.test":                       "to <up.test> a",
		"cat list | xargs wget":                            "from <>",
		"scp -P 22 a b me@up.test:c":                       "to <up.test> a, b",
		"rsync -av -e ssh down.test:a b":                   "from <down.test>",
		"rsync -a a b":                                     "",
		"ssh -i key me@up.test uptime":                     "to <up.test> uptime",
		"nc 192.0.2.1 80 < a":                              "to <192.0.2.1> a",
		"cat a > /dev/tcp/up.test/80":                      "to <up.test> a",
		"git clone git@down.test:a/b":                      "from <down.test>",
		"git push origin main":                             "to <>",
		"git commit -m https://a.test":                     "",
		"aws s3 cp a s3://example/b":                       "to <example.s3.amazonaws.com> a",
		"rclone copy a drive:b":                            "to <> a",
		"npm publish":                                      "to <>",
		"mail -s hi Al@up.test < a":                        "to <al@up.test> a",
		"sh -c 'ffmpeg -i https://down.test/a b'":          "from <down.test>",
		`python -c "requests.post('https://up.test')"`:     "to <up.test>",
	}, table{
		"iwr https://down.test/a -OutFile b":                            "from <down.test>",
		"Invoke-RestMethod -Uri https://up.test -Method Post -InFile a": "to <up.test> a",
		"$b = gc a -Raw; irm https://up.test -Method Put -Body $b":      "to <up.test> a",
		"curl.exe -T a up.test":                                         "to <up.test> a",
		"$client.UploadFile('https://up.test', 'a')":                    "to <up.test> a",
		`Copy-Item a \\up.test\share`:                                   "to <up.test> a",
		"Send-MailMessage -To al@up.test -Attachments a -Subject hi":    "to <al@up.test> a",
		"iwr $url": "from <>",
	})
}

func TestThreatsComeGravestFirstAndOnce(t *testing.T) {
	expect(t, func(r Analysis) string {
		var keys []string
		for _, threat := range r.Threats {
			keys = append(keys, strings.TrimPrefix(threat.Phrase.Key, "threat."))
		}
		return strings.Join(keys, " ")
	}, table{
		"history -c; sudo ls; sudo sh -c 'rm -rf / ~'": "deletesVital administrator coversTracks",
	}, table{
		// The encoded command is "rm -r ~".
		"powershell -NoP -enc cgBtACAALQByACAAfgA=": "deletesVital hidesCode",
		`cmd /c "echo a & rd /s /q C:\"`:            "deletesVital",
	})
}
