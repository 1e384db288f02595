// Package powershell starts Windows PowerShell 5.1 so that text stays whole. By itself it reads UTF-8 in the
// system's old code page, and writes a question mark for "ü" in a table.
package powershell

import (
	"fmt"
	"strings"
)

// Program is the PowerShell that every Windows has.
const Program = "powershell.exe"

// preamble takes the encodings for reading, for appending and for writing, in which 5.1 begins UTF-8 with a mark.
// On a managed computer the language is constrained, and a script cannot make an encoding or a table of defaults.
// Without UseBasicParsing, Invoke-WebRequest asks a question that nobody can answer.
const preamble = `if ($ExecutionContext.SessionState.LanguageMode -eq 'FullLanguage') {
$OutputEncoding = [Text.UTF8Encoding]::new($false); [Console]::OutputEncoding = $OutputEncoding };
$PSDefaultParameterValues['Get-Content:Encoding'] = '%[1]s';
$PSDefaultParameterValues['Import-Csv:Encoding'] = '%[1]s';
$PSDefaultParameterValues['Select-String:Encoding'] = '%[1]s';
$PSDefaultParameterValues['Add-Content:Encoding'] = '%[2]s';
$PSDefaultParameterValues['Out-File:Encoding'] = '%[2]s';
$PSDefaultParameterValues['Export-Csv:Encoding'] = '%[2]s';
$PSDefaultParameterValues['Set-Content:Encoding'] = '%[3]s';
$PSDefaultParameterValues['Invoke-WebRequest:UseBasicParsing'] = $true;
$env:PYTHONUTF8 = '1'; $ProgressPreference = 'SilentlyContinue'`

// Args returns the arguments that run a script in a folder.
// It fails if no one encoding fits the files that the script names.
func Args(script, folder string) ([]string, error) {
	found, err := encodingFor(script, folder)
	if err != nil {
		return nil, err
	}
	appending := utf8
	if appends.MatchString(script) {
		appending = found
	}
	return args(script, found, appending), nil
}

// OwnArgs returns the arguments for a script that works on no folder.
func OwnArgs(script string) []string { return args(script, utf8, utf8) }

// args lifts the execution policy, which on a home computer refuses every script file, npm's and npx's too.
func args(script string, reading, appending encoding) []string {
	firstLine := strings.ReplaceAll(fmt.Sprintf(preamble, reading, appending, utf8), "\n", " ")
	return []string{
		"-NoLogo",
		"-NoProfile",
		"-NonInteractive",
		"-ExecutionPolicy",
		"Bypass",
		"-Command",
		firstLine + "\n" + script,
	}
}
