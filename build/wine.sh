#!/bin/sh
# Runs the Go tests, built for Windows, under Wine. Arguments go to "go test".
set -eu

export WINEPREFIX="${WINEPREFIX:-$HOME/.cache/gander-wine}" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
[ -d "$WINEPREFIX" ] || wine wineboot --init

# Go takes its random numbers from a library that Wine 8 lacks. This one forwards to the older call for them.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$library" ]; then
	printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$WINEPREFIX/random.def"
	x86_64-w64-mingw32-ld --shared -e 0 -o "$library" "$WINEPREFIX/random.def"
fi

# Nor has it the newer call with which Go removes a folder. Go's switch for the older one is internal, so it is set
# from a file that is laid over the testing package.
printf 'package testing\nimport "internal/syscall/windows"\nfunc init() { windows.TestDeleteatFallback = true }\n' >"$WINEPREFIX/remove.go"
printf '{"Replace": {"%s": "%s"}}' "$(go env GOROOT)/src/testing/wine.go" "$WINEPREFIX/remove.go" >"$WINEPREFIX/overlay.json"

# These need what Wine only imitates, or lacks.
skipped='TestLinkStaysALink|TestOtherFilesStayInTheFolder|TestALink(IsJudged|ThatAppears)' # symbolic links
skipped="$skipped|TestAFolderIsJudgedByItsAccessList|TestTheSystemsOwnShell" # access lists
skipped="$skipped|TestAValueReachesPowerShell|TestPowerShell(Keeps|Takes|Changes)|TestAShimOnThePath/%" # PowerShell, and how cmd reads a percent sign
skipped="$skipped|TestTheLatestCheckOutlasts"                                 # PowerShell
skipped="$skipped|TestSavingAMailsAttachmentsCanBeUndone"                     # a file's streams, which Wine lists as files
skipped="$skipped|TestPricesStayOn|TestAPictureWithoutText|TestAScansText"   # OCR
skipped="$skipped|TestOnlyAModelThatCannotSee|TestAModelWhoseServerRefusesAPicture" # OCR
skipped="$skipped|TestConformance\$|TestAPackedBundle|TestAPythonBundle|TestASignatureHolds|TestTrustNeeds" # Node

# Wine's helper programs start now. If a test started them, they would hold its output open after it has ended.
wineserver -p60 >/dev/null 2>&1 || true # one may be running already
wine wineboot >/dev/null 2>&1

[ $# -gt 0 ] || set -- ./backend/...
GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go test -trimpath -vet=off -timeout 30m -overlay "$WINEPREFIX/overlay.json" -exec wine -skip "$skipped" "$@"
