package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
)

const (
	maxFileBytes  = 1 << 20
	maxFrontBytes = 32 << 10
)

// A frontMatter is the YAML at the top of a skill's or an agent's file.
type frontMatter struct {
	Name, Description, Model string
	arguments                `yaml:",inline"`
	Metadata                 arguments
}

// arguments describes what a skill takes. People write each field as a list or as text.
type arguments struct {
	Hint  yaml.Node `yaml:"argument-hint"`
	Names yaml.Node `yaml:"arguments"`
}

func wordsOf(nodes ...yaml.Node) (words []string) {
	for _, node := range nodes {
		words = append(words, strings.Fields(node.Value)...)
		for _, item := range node.Content {
			words = append(words, item.Value)
		}
	}
	return words
}

func readText(files fs.FS, name string) (string, error) {
	if info, err := fs.Stat(files, name); err != nil || !disk.IsFile(info.Mode()) {
		return "", cmp.Or(err, errors.New("it is not a file"))
	}
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(raw) > maxFileBytes {
		return "", fmt.Errorf("it is larger than the limit of %d MB", maxFileBytes>>20)
	}
	decoded, decodeErr := text.Decode(raw)
	return invisible.Reveal(text.UnixLines(decoded.Text)), cmp.Or(err, decodeErr)
}

var (
	fenced = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\z)(.*)`)
	// sentence matches a field that holds prose, with the indented lines that go on with it.
	sentence = regexp.MustCompile(
		`(?m)^(\s*(?:name|description|argument-hint):)[ \t]+([^|>\s].*(?:\n[ \t]+[^\s:]+(?:[ \t].*)?$)*)`,
	)
	key = regexp.MustCompile(`(?m)^[A-Za-z-]+:`)
)

// splitFrontMatter parts a file's front matter from its body.
func splitFrontMatter(content string) (top frontMatter, body string, _ error) {
	parts := fenced.FindStringSubmatch(strings.ReplaceAll(content, "\u00a0", " "))
	if parts == nil || len(parts[1]) > maxFrontBytes {
		return frontMatter{}, "", errors.New(
			`it does not begin with a name and a description between two lines of "---"`,
		)
	}
	err := yaml.Unmarshal(repairYAML(parts[1]), &top)
	top.Name = invisible.Reveal(strings.TrimSpace(top.Name))
	top.Description = invisible.Reveal(strings.Join(strings.Fields(top.Description), " "))
	return top, strings.TrimSpace(parts[2]), err
}

// repairYAML makes valid YAML of front matter whose sentences have a colon or a hash sign in them.
func repairYAML(written string) []byte {
	return []byte(sentence.ReplaceAllStringFunc(key.ReplaceAllStringFunc(written, strings.ToLower), quoted))
}

func quoted(line string) string {
	parts := sentence.FindStringSubmatch(line)
	var alone string
	if strings.ContainsAny(parts[2][:1], `"'`) && yaml.Unmarshal([]byte(parts[2]), &alone) == nil {
		return line
	}
	return parts[1] + " " + strconv.Quote(strings.Join(strings.Fields(parts[2]), " "))
}
