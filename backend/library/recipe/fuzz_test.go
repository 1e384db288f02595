package recipe

import (
	"io/fs"
	"testing"
)

func FuzzARecipeThatIsReadSurvivesItsLink(f *testing.F) {
	for _, starter := range Starters() {
		f.Add(starter.Text, "a: {{ b }}\n")
	}
	f.Add("title: T\ndescription: D\nprompt: '{% for x in [1, 2] %}{{ x | upper }}{% endfor %}'", "")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text, value string) {
		source, err := Parse(text, folder)
		if err != nil {
			return
		}
		values := map[string]string{}
		for _, parameter := range source.Shown.Parameters {
			values[parameter.Key] = value
		}
		_, _ = source.Render(values, func(string) (string, error) { return "", fs.ErrNotExist })
		if link, err := source.Link(nil); err == nil {
			if _, _, err := FromLink(link); err != nil {
				t.Errorf("its link is refused: %v", err)
			}
		}
	})
}

func FuzzALinkGivesARecipeOrAnError(f *testing.F) {
	for _, starter := range Starters() {
		link, _ := starter.Link(nil)
		f.Add(link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		if source, _, err := FromLink(link); (source == nil) == (err == nil) {
			t.Errorf("got %v and %v", source, err)
		}
	})
}
