# Needs Go, Node and make. Everything else is installed on the way.

SYSTEM := $(shell go env GOHOSTOS)
EXE := $(shell go env GOEXE)
LINTER_VERSION := v2.15.0
LINTER := build/tools/$(LINTER_VERSION)/golangci-lint$(EXE)
ACTIONLINT := build/tools/actionlint-1.7.12/actionlint$(EXE)
WINRES := build/tools/winres-0.3.3/go-winres$(EXE)
PYTHON_TOOLS := build/tools/python/uv.toml
MODULES := frontend/node_modules/.package-lock.json
export GANDER_LIVE_CACHE ?= $(HOME)/.cache/gander-live

TAGS := desktop,production,webkit2_41
# RELEASES_URL describes the latest release, as GitHub's API does. Without it, Gander offers no check for one.
VERSION := $(shell sed -n 's/^var Version = "\(.*\)"/\1/p' backend/platform/profile/version.go)
LDFLAGS := -s -w -X gander/backend/platform/profile.Version=$(VERSION) -X gander/backend/platform/profile.ReleasesURL=$(RELEASES_URL)
PACKAGES := build/bin/packages
HAS_DISPLAY := yes
ifeq ($(SYSTEM),linux)
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)
else ifeq ($(SYSTEM),darwin)
# Without this, clang marks the program as needing the macOS that it was built on.
OLDEST_MACOS := -mmacosx-version-min=$(shell sed -n 's/.*LSMinimumSystemVersion.*<string>\(.*\)<.*/\1/p' build/package/macos/Info.plist)
export CGO_CFLAGS += -O2 -g $(OLDEST_MACOS)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers $(OLDEST_MACOS)
else ifeq ($(SYSTEM),windows)
WINDOW_LDFLAGS := -H windowsgui
endif

.PHONY: run build app cli windows package interface test test-setup lint cross test-go test-ui test-e2e test-live test-faults test-packages test-wine bench score score-interpreter eval format icon pictures clean
.NOTPARALLEL:

ifneq ($(HAS_DISPLAY),)
run: build
	build/bin/gander$(EXE)
else
run: cli
	build/bin/gander-cli$(EXE) web
endif

build: app cli

app: interface
	@sh build/setup.sh app
	go build -tags $(TAGS) -trimpath -ldflags '$(LDFLAGS) $(WINDOW_LDFLAGS)' -o build/bin/gander$(EXE) .

cli: interface
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o build/bin/gander-cli$(EXE) ./backend/client/cli/gander-cli

interface: $(MODULES)
	cd frontend && npm run --silent build

$(MODULES): frontend/package-lock.json
	cd frontend && npm ci --no-audit --no-fund

$(LINTER):
	GOBIN='$(CURDIR)/$(dir $(LINTER))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

$(ACTIONLINT):
	GOBIN='$(CURDIR)/$(@D)' go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

$(WINRES):
	GOBIN='$(CURDIR)/$(@D)' go install github.com/tc-hib/go-winres@v0.3.3

ifeq ($(SYSTEM),darwin)
package: interface
	for arch in amd64 arm64; do \
		GOARCH=$$arch CGO_ENABLED=1 go build -tags $(TAGS) -trimpath -ldflags '$(LDFLAGS)' -o build/bin/darwin-$$arch/gander . && \
		GOARCH=$$arch CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o build/bin/darwin-$$arch/gander-cli ./backend/client/cli/gander-cli || exit; \
	done
	mkdir -p $(PACKAGES)
	sh build/package/macos.sh $(VERSION) $(PACKAGES)
else
package: build windows $(WINRES)
	@sh build/setup.sh package
	mkdir -p $(PACKAGES)
	sh build/package/linux.sh $(VERSION) $(PACKAGES)
	sh build/package/windows.sh $(VERSION) '$(CURDIR)/$(PACKAGES)' $(WINRES)
endif

test: test-setup lint cross test-go test-ui test-e2e

test-setup:
	@sh build/setup.sh test
	@$(MAKE) --no-print-directory $(PYTHON_TOOLS) || echo "No uv: the tests of Python servers will be skipped." >&2

$(PYTHON_TOOLS): build/python.sh
	sh build/python.sh '$(CURDIR)/$(@D)'

# With the flags of the real builds, these reuse what those have compiled. The providers' SDKs take minutes.
lint cross interface: export GOFLAGS += -trimpath

lint: interface $(LINTER) $(ACTIONLINT)
	go vet ./...
	$(LINTER) run
	GOOS=windows CGO_ENABLED=0 $(LINTER) run
	cd frontend && npm run --silent lint
	$(ACTIONLINT) .github/workflows/*.yml

windows: interface
	GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go build -tags $(TAGS) -trimpath -ldflags '$(LDFLAGS) -H windowsgui' -o build/bin/windows/gander.exe .
	GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o build/bin/windows/gander-cli.exe ./backend/client/cli/gander-cli

cross: windows
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet ./...

# The detector would have each of the tests' many processes sleep a second as it ends.
test-go: cli
	GORACE=atexit_sleep_ms=0 go test -race -vet=off -timeout 30m ./...

test-ui: interface
	cd frontend && npm run --silent test

test-e2e: test-setup build
	cd frontend && npx playwright test --project web --project window

test-faults: cli
	go test -trimpath ./backend/client/cli -v -timeout 1h -run 'AKillAtAnyMoment|FullDisk|ReadOnlyProfile' -kills 200
	go test -trimpath ./backend/client/cli -v -timeout 1h -run EachLimitHolds -limits -parallel 1
	go test -race ./backend/host -v -timeout 1h -run ManyChatsOutlast -steps 1000
	sh build/fuzz.sh $(or $(FUZZ_TIME),1m)

test-packages: test-setup package
	cd frontend && npx playwright test --project installed --workers 1

test-wine: windows
	@sh build/setup.sh wine
	sh build/wine.sh

bench: test-setup build
	go test -trimpath -run '^$$' -bench . ./backend/host ./backend/history/store ./backend/office/pdf ./backend/office/table ./backend/builtin/developer ./backend/safety/undo ./backend/safety/sandbox
	go build -trimpath -o build/bin/seed ./build/seed
	go build -tags $(TAGS) -trimpath -ldflags '-s -w' -o build/bin/empty ./app/empty
	cd frontend && npx playwright test --project bench --workers 1

test-live: test-setup build
	sh build/live/prepare.sh '$(GANDER_LIVE_CACHE)'
	sh build/live/litellm.sh '$(GANDER_LIVE_CACHE)'
	cd frontend && npx playwright test --project live --workers 1
	go test ./backend/model/local -run TheRealLlama -count 1 -timeout 30m -live '$(GANDER_LIVE_CACHE)'

score: cli
	sh build/live/prepare.sh '$(GANDER_LIVE_CACHE)'
	cd frontend && npx playwright test --project score --workers 1

score-interpreter:
	sh build/live/prepare.sh '$(GANDER_LIVE_CACHE)'
	sh build/live/interpreter.sh '$(GANDER_LIVE_CACHE)'

eval: cli
	go run ./build/eval $(EVAL)

format: $(MODULES) $(LINTER)
	$(LINTER) fmt
	cd frontend && npx biome check --write

icon:
	rsvg-convert --width 512 assets/icon.svg --output assets/icon.png
	rsvg-convert --width 1024 assets/icon.svg --output build/appicon.png

pictures: test-setup build
	cd frontend && npx playwright test --project pictures

clean:
	rm -rf build/bin build/tools frontend/dist/* frontend/node_modules frontend/test-results
