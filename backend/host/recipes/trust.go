package recipes

import (
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/host/userfile"
	"gander/backend/library/recipe"
	"gander/backend/platform/invisible"
)

func (l *Library) acceptedDigests() map[string]string {
	// If the list cannot be read, no recipe counts as accepted.
	accepted, _ := l.accepted.Read()
	return accepted
}

func (l *Library) updateAccepted(change func(accepted map[string]string)) error {
	return l.accepted.Update(func(accepted *map[string]string) error {
		if *accepted == nil {
			*accepted = map[string]string{}
		}
		change(*accepted)
		return nil
	})
}

// IsTrusted reports whether a recipe may run: it is a starter, or the user has written it or accepted this very text.
func (l *Library) IsTrusted(ref string, source *recipe.Source) bool {
	if recipe.Starters()[ref] != nil || l.isWhollyOwn(source) {
		return true
	}
	return source.Path != "" && l.acceptedDigests()[ref] == source.Digest
}

// isWhollyOwn reports whether only the user can have written a recipe and its sub-recipes.
// No model can reach Gander's folder.
func (l *Library) isWhollyOwn(source *recipe.Source) bool {
	isForeign := func(sub *recipe.Source) bool { return !l.isWhollyOwn(sub) }
	return l.isOwn(source.Path) && !slices.ContainsFunc(source.Subs, isForeign)
}

// Trusted returns the recipe of a ref or a command, if the user has seen what it would run.
func (l *Library) Trusted(name, folder string) (*recipe.Source, error) {
	found, err := l.Find(name, folder)
	if err != nil {
		return nil, err
	}
	source, err := l.Open(found.Ref, folder)
	if err == nil && !l.IsTrusted(found.Ref, source) {
		return nil, chat.NewProblem("problem.recipeUnseen", "name", found.Title).Offer(chat.RemedyRecipes)
	}
	return source, err
}

// Accept takes the user's yes to a recipe as it was shown, and returns its ref from now on.
// The recipe is copied into the library, unless it belongs to a folder or needs the files beside it.
func (l *Library) Accept(ref, folder, digest string) (string, error) {
	source, err := l.Open(ref, folder)
	if err != nil {
		return "", err
	}
	if source.Digest != digest {
		return "", chat.NewProblem("problem.recipeUnseen", "name", source.Shown.Title)
	}
	_, err = l.Find(ref, folder)
	isListed := err == nil
	if source.Path == "" || !isListed && standsAlone(source) {
		return l.Save("", source.Text)
	}
	return source.Path, l.updateAccepted(func(accepted map[string]string) { accepted[source.Path] = digest })
}

// standsAlone reports whether a recipe needs none of the files beside it.
func standsAlone(source *recipe.Source) bool {
	_, err := recipe.Parse(source.Text, "")
	return err == nil && source.Subs == nil && !strings.Contains(source.Text, "recipe_dir")
}

// Import lists another app's recipe, and returns its ref. It becomes the user's own only if it can run nothing and
// hides nothing. Any other waits for their yes.
func (l *Library) Import(source *recipe.Source) (string, error) {
	alone := standsAlone(source)
	// A branch of the template that is not shown could run something.
	hidesSomething := strings.Contains(source.Text, "{%") || invisible.Reveal(source.Text) != source.Text
	if alone && len(whatRuns(source)) == 0 && !hidesSomething {
		return l.Save("", source.Text)
	}
	ref := source.Path
	if alone {
		ref = filepath.Join(l.deps.Profile.ArrivalsFolder(), source.Digest[:8], filepath.Base(source.Path))
		if err := userfile.CopyNew(source.Path, ref); err != nil {
			return "", err
		}
	}
	return ref, l.updateAccepted(func(accepted map[string]string) {
		if _, isListed := accepted[ref]; !isListed {
			accepted[ref] = ""
		}
	})
}

// AcceptedFile returns the path of the file that lists the recipes outside Gander's own folder.
func (l *Library) AcceptedFile() string { return l.accepted.Path }

// MergeAccepted adds the recipes that another computer's [Library.AcceptedFile] lists. pathHere says where each of
// them lies on this computer. A yes still holds only for the same text.
func (l *Library) MergeAccepted(data []byte, pathHere func(string) string) error {
	theirs, err := l.accepted.Decode(data)
	if err != nil {
		return err
	}
	return l.updateAccepted(func(accepted map[string]string) {
		for old, digest := range theirs {
			if path := pathHere(old); accepted[path] == "" {
				accepted[path] = digest
			}
		}
	})
}
