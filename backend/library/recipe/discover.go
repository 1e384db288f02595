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

	"gander/assets"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

const (
	fileEndings  = ".yaml .yml .json"
	maxStemBytes = 120
)

// Discover lists recipe files, those of the project first. library is Gander's own folder; either may be empty.
func Discover(folder, library string) []string {
	var files []string
	for _, place := range places(folder, library) {
		// Most of these folders do not exist.
		entries, _ := os.ReadDir(place)
		for _, entry := range entries {
			path := filepath.Join(place, entry.Name())
			if !isRecipeName(entry.Name()) || strings.HasPrefix(entry.Name(), ".") || !isFile(path) {
				continue
			}
			// The chat's folder also holds YAML and JSON files of other kinds.
			isMixed := place == absolute(folder) && place != absolute(library)
			if !isMixed || looksLikeRecipe(path) {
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
	// Without a home folder, its places are left out.
	home, _ := os.UserHomeDir()
	all := slices.Concat(
		[]string{folder},
		under(folder),
		filepath.SplitList(os.Getenv("GANDER_RECIPE_PATH")),
		filepath.SplitList(os.Getenv("GOOSE_RECIPE_PATH")),
		[]string{library},
		under(home),
	)
	var unique []string
	for _, place := range all {
		place = absolute(place)
		if place != "" && !slices.Contains(unique, place) {
			unique = append(unique, place)
		}
	}
	return unique
}

func isRecipeName(name string) bool {
	return oneOf(strings.ToLower(filepath.Ext(name)), fileEndings)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && disk.IsFile(info.Mode())
}

var (
	taskField  = pattern(`(?m)(^\s*|[{,]\s*)["']?(instructions|prompt)["']?\s*:`)
	extendsTag = pattern(`^\s*\{%-?\s*extends\b`)
)

// looksLikeRecipe tells a recipe, even a faulty one, from the other YAML and JSON files of a project.
func looksLikeRecipe(path string) bool {
	text, err := readText(path, os.Stat, os.Open)
	if err != nil || !strings.Contains(text, "title") && !strings.Contains(text, "extends") {
		return false
	}
	return extendsTag().MatchString(text) ||
		strings.Contains(text, "description") && taskField().MatchString(text) && titleField().MatchString(text)
}

// Name returns the name that a recipe's file is found by.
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
	for ending := range strings.FieldsSeq(fileEndings) {
		if isFile(path + ending) {
			return Open(path + ending)
		}
	}
	searched := strings.Join(places(folder, library), ", ")
	return nil, problem(problemMissing, nameOrPath, fmt.Errorf("looked in %s", searched))
}

var starters = sync.OnceValue(func() map[string]*Source {
	all := map[string]*Source{}
	// The files are built into the program, and a test makes sure that each can be read and parsed.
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
	isSeparator := func(c rune) bool {
		isInvisible := unicode.In(c, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		return isInvisible || !unicode.In(c, unicode.L, unicode.N, unicode.M)
	}
	title = strings.NewReplacer("'", "", "’", "").Replace(title)
	words := strings.FieldsFunc(strings.ToLower(title), isSeparator)
	stem := strings.Join(words, "-")
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], ""), "-")
	// Windows allows no file with the name of a device.
	if deviceName().MatchString(stem) {
		return stem + "-recipe"
	}
	return cmp.Or(stem, "recipe")
}
