package shellscan

import "testing"

func expectLooks(t *testing.T, read func(string) Analysis, want bool, scripts ...string) {
	t.Helper()
	for _, script := range scripts {
		if reading := read(script); reading.OnlyReads != want {
			t.Errorf("%q: Looks is %v, with %s", script, reading.OnlyReads, sketch(reading.Effects))
		}
	}
}

func TestEverydayReadingLooksInBash(t *testing.T) {
	expectLooks(t, AnalyseBash, true,
		`ls -la "$HOME/Documents" 2>/dev/null | head -20`, "cat a.txt | sort -rn | uniq -c | wc -l", "grep -rn 'rm -rf' . || true",
		`find . -type f -name '*.pdf' -mtime -7`, `find "$HOME" -maxdepth 1`, "date +%F", "date -u -d yesterday +%s", "file a.bin; diff -u a b",
		`for f in *.txt; do echo "$f: $(wc -l < a)"; done`, `[ -f "$name" ] && echo yes`, "[[ -d a ]] && cd a && pwd", "LC_ALL=C sort data/*.csv",
		"sed -n 10,20p a", "sed 's/a/b/g' c", `awk -F, '{print $1, $3}' a.csv`, "command -v pandoc", "echo $((6 * 7))", "du -sh * | sort -h",
		`ls | while IFS= read -r line; do echo "$line"; done`, "diff <(sort a) <(sort b)", "cat <<'END'\n$(rm a)\nEND", `printf '%s\n' a`)
}

func TestWhatMayActNeverLooksInBash(t *testing.T) {
	expectLooks(t, AnalyseBash, false,
		"> a", "cat <> a", "echo >| a", "echo >& a", "a=$(rm b)", "echo ${a:-$(rm b)}", "echo ${a:$(rm b)}", "ls() { :; }", "./ls", "$ls",
		"sed -i s/a/b/ c", "sed 's/a/b/w c' d", "sed 1e a", "sed -n 1p -f a", `awk 'BEGIN{system("a")}'`, `awk '{print > "a"}'`,
		"sort -o a b", "sort -ro a b", "sort --out=a b", "sort --compress-program=sh a", "sort $a", "sort *", "sort {-o,a} b", `sort $'\x2do' a`,
		"uniq a b", "uniq a*", "uniq - b", "date -s 12:00", "date -us 12:00", "date --set=12:00", "date 01011200", "hostname a",
		"find -delete", "find . -fprint a", `find . -exec ls {} \;`, `find . "$a"`, "find . -delet[e]", "rg --pre=sh a", "tree -o a", "file -C",
		"PATH=. ls", "export PATH=.; ls", "LD_PRELOAD=./a.so ls", "for PATH in .; do ls; done", "printf -v PATH .; ls", "read PATH", "a=b ls",
		"ls {PATH}>/dev/null", "echo ${PATH:=.}", "env ls", "command rm a", "set -o vi",
		`a='b[$(rm c)]'; echo $((a))`, `test -v "a[\$(rm b)]"`, `[ $a ]`, "[[ a -eq 1 ]]", "echo ${a@P}", "echo ${!a}", "echo ${a[b]}", "((a))",
		"cat < /dev/tcp/example.test/80", `cat < "$a"`, "cat ~/.ssh/id_rsa", "git status", "ls; '")
}

func TestEverydayReadingLooksInPowerShell(t *testing.T) {
	expectLooks(t, ReadPowerShell, true,
		`Get-ChildItem -Path "$env:USERPROFILE\Documents" -Recurse -Filter *.pdf | Where-Object { $_.Length -gt 1MB } | Sort-Object Length -Descending | Select-Object -First 5 Name, Length`,
		"gci | select Name, @{n='MB'; e={[math]::Round($_.Length / 1MB, 2)}} | ft -AutoSize", "gci | ?{ $_.Name -like '*.txt' } | %{ gc $_.FullName }",
		"(Get-Content 'my notes.txt' | Measure-Object -Line).Lines", "gc a.log -Tail 20 | sls 'https://a.test'", "Get-Date -Format 'yyyy-MM-dd'",
		`if (Test-Path a) { "yes" } else { "no" }`, `foreach ($f in gci) { "$($f.Name): $($f.Length)" }`, "$p = 'C:\\Data'; dir $p",
		"gci | where LastWriteTime -gt (Get-Date).AddDays(-7) |\n  group Extension", "Import-Csv a.csv | ConvertTo-Json -Compress",
		"$total = 0; gci | % { $total += $_.Length }; $total", "diff (gc a) (gc b)", "gci *.txt | sls todo", "Get-Process | sort CPU # busiest")
}

func TestWhatMayActNeverLooksInPowerShell(t *testing.T) {
	expectLooks(t, ReadPowerShell, false,
		"$file.Delete()", "(Get-Item a).Delete()", "[IO.File]::Delete($a)", "$type::Delete($a)", "$f.'Delete'()", "$f.$name()", "$f. Delete()",
		"$f.('Del'+'ete')()", "$f.\nDelete()", "$f.Replace('a', 'b')", "gci | % Delete", "gci | % -MemberName Delete", "gci | % $name", "(gci).ForEach('Delete')",
		"(gi a).IsReadOnly = $true", "$f.Attributes++", "echo $a[$f.IsReadOnly=1]", "[IO.StreamWriter]'a'", "'a' -as 'IO.StreamWriter'", "'a' –as $t",
		"echo 'a'[[IO.StreamWriter]'b']", "&($tool)", ". $script", "& { ls }", `.\ls`, "sort.exe /o a b", "ls.cmd", "-/../a.exe", "1/../a",
		"$/../a", "2>&1/../a", "echo a2>&1b", "echo a@{b=1}", "echo -a${b}", "&''echo", "elseif ($a)",
		"$env:PATH = '.'", "$function:ls = 'rm a'", "$PSDefaultParameterValues = @{}", "echo a -ov b", `${C:\a.txt} = 1`, "gci @options",
		"if ($a) { } rm b", "gci | sort { rm $_ }", "select @{e={rm a}}", `"$(rm a)"`, "@\"\n$(rm a)\n\"@", "#Requires -Modules a",
		"echo ‘a'; rm b; echo 'c’", "echo @'\nit's\n'@; rm a; echo @'\nit's\n'@", "1#'\nrm a #'", "echo --% '\nrm a #'", "echo a=#b; rm a",
		"ls\u00a0#'\nrm a #'", "echo \"$(ls # )\"; rm a; \"\n)\"", "ls > a", "ls | tee a", "Get-Process -ComputerName a", "ps –cn a",
		`gc \\a.test\b`, "gc //a.test/b", `gc -Path:\\a.test\b`, `gc ('\' + '\a.test\b')`, `$a = '\'; gc "$a\a.test\b"`, `'\\a.test\b' | gci`,
		"gc (gc list.txt)", "gc list.txt | gi", "gc list.txt | % { gc $_ }", "Import-Csv a | gc", "Import-Csv a | sls b", "Import-Csv a | ps", "gci | gc -Path { 'a' }", "cd (Join-Path a b)",
		"$p = 'a'; 1..2 | % { gc $p; $p = gc b }", "gc \"\\`\\a.test\\b\"", `gc $HOME\.ssh\id_rsa`)
}
