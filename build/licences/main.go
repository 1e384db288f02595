// Command licences writes the notices of the libraries that Gander is built from. It runs in the frontend's folder.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/assets"
)

// separator stands between the libraries. The page that shows them splits the file there.
const separator = "\n\f\n"

// embeddedNotices names what is compiled into a module that has no notice for it.
const embeddedNotices = `PDFium and SQLite

go-pdfium holds PDFium, copyright the PDFium Authors, under the BSD 3-Clause and Apache 2.0 licences:
https://pdfium.googlesource.com/pdfium/+/main/LICENSE
PDFium in turn holds FreeType, libjpeg-turbo, OpenJPEG, Little CMS, zlib and others, whose notices are beside its source.
go-sqlite3 holds SQLite, which is in the public domain.`

var noticeName = regexp.MustCompile(
	`(?i)^(licen[cs]e|copying|notice|unlicense)([-.](md|txt|mit|apache.*|bsd|libyaml))?$`,
)

var packageIn = regexp.MustCompile(`.*node_modules/`)

func main() {
	folders := map[string]string{}
	for _, find := range []func(map[string]string) error{goModules, nodePackages} {
		if err := find(folders); err != nil {
			log.Fatal(err)
		}
	}
	sections := []string{embeddedNotices, "genai-prices\n\n" + assets.PricesLicence}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if text := noticesIn(folders[name]); text != "" {
			sections = append(sections, name+"\n\n"+text)
		}
	}
	if err := os.WriteFile(os.Args[1], []byte(strings.Join(sections, separator)), 0o644); err != nil {
		log.Fatal(err)
	}
}

// goModules adds the folder of each Go module by its name.
// It takes the modules of every system, since one built interface serves them all.
func goModules(folders map[string]string) error {
	root, err := exec.CommandContext(context.Background(), "go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	folders["Go"] = strings.TrimSpace(string(root))
	list, err := exec.CommandContext(context.Background(), "go", "mod", "download", "-json").Output()
	for modules := json.NewDecoder(bytes.NewReader(list)); err == nil && modules.More(); {
		var module struct{ Path, Dir string }
		err = modules.Decode(&module)
		folders[module.Path] = module.Dir
	}
	return err
}

// nodePackages adds the folder of each npm package that is shipped.
func nodePackages(folders map[string]string) error {
	var lock struct{ Packages map[string]struct{ Dev bool } }
	data, err := os.ReadFile("package-lock.json")
	if err == nil {
		err = json.Unmarshal(data, &lock)
	}
	for folder, entry := range lock.Packages {
		// Tailwind is a tool, but its styles are shipped.
		if name := packageIn.ReplaceAllString(folder, ""); name != "" && (!entry.Dev || name == "tailwindcss") {
			folders[name] = folder
		}
	}
	return err
}

func noticesIn(folder string) string {
	var text strings.Builder
	// An optional package may be missing, and then has no notice.
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if !noticeName.MatchString(file.Name()) {
			continue
		}
		if notice, err := os.ReadFile(filepath.Join(folder, file.Name())); err == nil {
			fmt.Fprintf(&text, "%s\n\n", bytes.TrimSpace(notice))
		}
	}
	return strings.TrimSpace(text.String())
}
