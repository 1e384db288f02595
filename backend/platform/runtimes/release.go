package runtimes

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/download"
)

const (
	nodeReleases = "https://nodejs.org/dist"
	uvReleases   = "https://github.com/astral-sh/uv/releases/latest/download"
	// llamaBuild is pinned, since builds of llama.cpp come hourly and not each has every platform.
	llamaBuild   = "b12110"
	llamaRelease = "https://api.github.com/repos/ggml-org/llama.cpp/releases/tags/" + llamaBuild
	maxListBytes = 16 << 20
)

// A build holds the names that each runtime's publisher gives to one platform.
type build struct{ node, inNodeIndex, uv, llama, llamaVulkan string }

func builds() map[platform]build {
	return map[platform]build{
		{os: "windows", arch: "amd64"}: {
			node:        "win-x64",
			inNodeIndex: "win-x64-zip",
			uv:          "x86_64-pc-windows-msvc",
			llama:       "win-cpu-x64",
			llamaVulkan: "win-vulkan-x64",
		},
		{os: "windows", arch: "arm64"}: {
			node:        "win-arm64",
			inNodeIndex: "win-arm64-zip",
			uv:          "aarch64-pc-windows-msvc",
			llama:       "win-cpu-arm64",
		},
		{os: "darwin", arch: "amd64"}: {
			node:        "darwin-x64",
			inNodeIndex: "osx-x64-tar",
			uv:          "x86_64-apple-darwin",
			llama:       "macos-x64",
		},
		{os: "darwin", arch: "arm64"}: {
			node:        "darwin-arm64",
			inNodeIndex: "osx-arm64-tar",
			uv:          "aarch64-apple-darwin",
			llama:       "macos-arm64",
		},
		{os: "linux", arch: "amd64"}: {
			node:        "linux-x64",
			inNodeIndex: "linux-x64",
			uv:          "x86_64-unknown-linux-gnu",
			llama:       "ubuntu-x64",
			llamaVulkan: "ubuntu-vulkan-x64",
		},
		{os: "linux", arch: "arm64"}: {
			node:        "linux-arm64",
			inNodeIndex: "linux-arm64",
			uv:          "aarch64-unknown-linux-gnu",
			llama:       "ubuntu-arm64",
			llamaVulkan: "ubuntu-vulkan-arm64",
		},
	}
}

func (p platform) archiveType() string {
	if p.os == "windows" {
		return ".zip"
	}
	return ".tar.gz"
}

// A release is one archive. Its name is that of the folder inside.
type release struct{ name, url, sha256 string }

func findRelease(ctx context.Context, client *http.Client, r Runtime, p platform) (release, error) {
	b := builds()[p]
	var name, folder, checksums string
	switch r {
	case Llama:
		return llamaAsset(ctx, client, "-bin-"+b.llama+p.archiveType())
	case LlamaVulkan:
		if b.llamaVulkan == "" {
			return release{}, unsupportedProblem(r)
		}
		return llamaAsset(ctx, client, "-bin-"+b.llamaVulkan+p.archiveType())
	case Node:
		base := mirror("GANDER_NODE_MIRROR", nodeReleases)
		version, err := newestLTS(ctx, client, base+"/index.json", b)
		if err != nil {
			return release{}, err
		}
		name = "node-" + version + "-" + b.node
		folder = base + "/" + version
		checksums = "SHASUMS256.txt"
	case UV:
		name = "uv-" + b.uv
		folder = mirror("GANDER_UV_MIRROR", uvReleases)
		checksums = name + p.archiveType() + ".sha256"
	}
	file := name + p.archiveType()
	sum, err := checksumOf(ctx, client, folder+"/"+checksums, file)
	return release{name: name, url: folder + "/" + file, sha256: sum}, err
}

func mirror(variable, official string) string {
	return strings.TrimRight(cmp.Or(os.Getenv(variable), official), "/")
}

func unsupportedProblem(r Runtime) error {
	return chat.NewProblem("problem.runtimeSystem", "name", r.Title())
}

// newestLTS passes over versions without this build, since Node.js drops platforms in time.
func newestLTS(ctx context.Context, client *http.Client, address string, b build) (string, error) {
	index, err := download.Read(ctx, client, address, maxListBytes)
	if err != nil {
		return "", err
	}
	var newestFirst []struct {
		Version string
		Files   []string
		// LTS is either false or a code name.
		LTS any
	}
	if err := json.Unmarshal(index, &newestFirst); err != nil {
		return "", download.Failed(address, err)
	}
	for _, listed := range newestFirst {
		if _, named := listed.LTS.(string); named && slices.Contains(listed.Files, b.inNodeIndex) {
			return listed.Version, nil
		}
	}
	return "", unsupportedProblem(Node)
}

// checksumOf reads the output of sha256sum, which on Windows puts a star before each name.
func checksumOf(ctx context.Context, client *http.Client, address, file string) (string, error) {
	list, err := download.Read(ctx, client, address, maxListBytes)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(list)) {
		if fields := strings.Fields(line); len(fields) == 2 && strings.TrimPrefix(fields[1], "*") == file {
			return fields[0], nil
		}
	}
	return "", download.Failed(address, fmt.Errorf("no checksum is listed for %s", file))
}

// llamaAsset reads GitHub's account of a release, which is where its checksums are.
func llamaAsset(ctx context.Context, client *http.Client, suffix string) (release, error) {
	address := mirror("GANDER_LLAMA_RELEASE", llamaRelease)
	document, err := download.Read(ctx, client, address, maxListBytes)
	if err != nil {
		return release{}, err
	}
	var listed struct {
		Tag    string `json:"tag_name"`
		Assets []struct {
			Name, Digest string
			URL          string `json:"browser_download_url"`
		}
	}
	if err := json.Unmarshal(document, &listed); err != nil {
		return release{}, download.Failed(address, err)
	}
	for _, asset := range listed.Assets {
		if sum, ok := strings.CutPrefix(asset.Digest, "sha256:"); ok && asset.Name == "llama-"+listed.Tag+suffix {
			return release{name: "llama-" + listed.Tag, url: asset.URL, sha256: sum}, nil
		}
	}
	return release{}, unsupportedProblem(Llama)
}
