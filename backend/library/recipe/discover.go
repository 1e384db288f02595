package recipe

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"gander/backend/platform/disk"
	"gander/backend/safety/fence"

	"gander/assets"
)

const (
	extensionsOfFiles = ".yaml .yml .json"
	maxStemBytes      = 120
)

// Discover lists recipe files, those of the project first. library is Gander's own folder; either may be empty.
func Discover(folder, library string) []string {
	var files []string
	for _, place := range places(folder, library) {
		entries, _ := os.ReadDir(place) // most of them do not exist
		for _, entry := range entries {
			path := filepath.Join(place, entry.Name())
			if !isRecipeName(entry.Name()) || strings.HasPrefix(entry.Name(), ".") || !isFile(path) {
				continue
			}
			if place != absolute(folder) || place == absolute(library) || looksLikeRecipe(path) {
				files = append(files, path)
			}
		}
	}
	return files
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return ""
}

func places(folder, library string) []string {
	under := func(base string) []string {
		if base == "" {
			return nil
		}
		return []string{filepath.Join(base, ".goose", "recipes"), filepath.Join(base, ".agents", "recipes")}
	}
	home, _ := os.UserHomeDir() // without one, those places are left out
	var unique []string
	for _, place := range slices.Concat(
		[]string{folder}, under(folder),
		filepath.SplitList(os.Getenv("GANDER_RECIPE_PATH")), filepath.SplitList(os.Getenv("GOOSE_RECIPE_PATH")),
		[]string{library}, under(home),
	) {
		place = absolute(place)
		if place != "" && !slices.Contains(unique, place) {
			unique = append(unique, place)
		}
	}
	return unique
}

func isRecipeName(name string) bool {
	return oneOf(strings.ToLower(filepath.Ext(name)), extensionsOfFiles)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && disk.IsFile(info.Mode())
}

var (
	taskField  = pattern(`(?m)(^\s*|[{,]\s*)["']?(instructions|prompt)["']?\s*:`)
	extendsTag = pattern(`^\s*\{%-?\s*extends\b`)
)

// looksLikeRecipe tells one from the other YAML and JSON files of a project, and holds for a faulty one too.
func looksLikeRecipe(path string) bool {
	text, err := readText(path, os.Stat, os.Open)
	if err != nil || !strings.Contains(text, "title") && !strings.Contains(text, "extends") {
		return false
	}
	return extendsTag().MatchString(text) ||
		strings.Contains(text, "description") && taskField().MatchString(text) && titleField().MatchString(text)
}

// Name is what a recipe's file is found by.
func Name(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Find opens a file, or else the first recipe of that name, or else a starter. A relative path starts at folder.
func Find(nameOrPath, folder, library string) (*Source, error) {
	path := fence.Absolute(folder, nameOrPath)
	if filepath.Base(nameOrPath) != nameOrPath || isRecipeName(path) && isFile(path) {
		return Open(path)
	}
	for _, file := range Discover(folder, library) {
		if strings.EqualFold(Name(file), nameOrPath) || filepath.Base(file) == nameOrPath {
			return Open(file)
		}
	}
	if starter := starters()[strings.ToLower(nameOrPath)]; starter != nil {
		return starter, nil
	}
	// A file too faulty to look like a recipe should say what is wrong with it.
	for extension := range strings.FieldsSeq(extensionsOfFiles) {
		if isFile(path + extension) {
			return Open(path + extension)
		}
	}
	return nil, problem(
		problemMissing,
		nameOrPath,
		fmt.Errorf("looked in %s", strings.Join(places(folder, library), ", ")),
	)
}

var starters = sync.OnceValue(func() map[string]*Source {
	all := map[string]*Source{}
	// A test makes sure that none of these fails.
	files, _ := fs.Glob(assets.Recipes, "recipes/*.yaml")
	for _, file := range files {
		text, _ := assets.Recipes.ReadFile(file)
		if s, err := Parse(string(text), ""); err == nil {
			all[Name(file)] = s
		}
	}
	return all
})

// Starters returns the recipes that ship with Gander, by name.
func Starters() map[string]*Source { return maps.Clone(starters()) }

var deviceName = pattern(`^(con|prn|aux|nul|(com|lpt)\d)$`)

// FileName makes the stem of a file's name from a title.
func FileName(title string) string {
	words := strings.FieldsFunc(
		strings.ToLower(strings.NewReplacer("'", "", "’", "").Replace(title)),
		func(c rune) bool {
			return !unicode.In(c, unicode.L, unicode.N, unicode.M) ||
				unicode.In(c, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		},
	)
	stem := strings.Join(words, "-")
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], ""), "-")
	if deviceName().MatchString(stem) { // Windows allows no such file
		return stem + "-recipe"
	}
	return cmp.Or(stem, "recipe")
}
