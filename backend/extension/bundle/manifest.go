package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// maxManifestBytes is large because some manifests hold the schema of every tool.
const maxManifestBytes = 8 << 20

type manifest struct {
	Format                     string `json:"manifest_version"`
	OlderFormat                string `json:"dxt_version"`
	DisplayName                string `json:"display_name"`
	Name, Version, Description string
	Author                     struct{ Name string }

	Server struct {
		Type       string
		EntryPoint string `json:"entry_point"`
		Config     struct {
			launch
			Overrides map[string]launch `json:"platform_overrides"`
		} `json:"mcp_config"`
	}
	Compatibility struct {
		Platforms []string
		Runtimes  struct{ Python string }
	}
	Options options `json:"user_config"`

	// python is the version to ask uv for, if any.
	python string
}

// A launch is a command as a manifest gives it.
type launch struct {
	Command string
	Args    []string
	Env     map[string]string
}

// An option is something that the user is asked for.
type option struct {
	Type, Title, Description      string
	Required, Multiple, Sensitive bool
	Default                       any
	Min, Max                      *float64

	key string
}

// options keeps the order of the manifest, which is that of the form.
type options []option

func (o *options) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	// The caller has checked the syntax, so no token can fail to be read.
	if start, _ := decoder.Token(); start != nil && start != json.Delim('{') {
		return errors.New("user_config is not an object")
	}
	for decoder.More() {
		key, _ := decoder.Token()
		next := option{key: fmt.Sprint(key)}
		if err := decoder.Decode(&next); err != nil {
			return err
		}
		*o = append(*o, next)
	}
	return nil
}

func readManifest(archive *zip.Reader) (m manifest, err error) {
	text, err := readAll(archive, "manifest.json", maxManifestBytes)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &m); err != nil {
		return m, fmt.Errorf("manifest.json: %w", err)
	}
	switch format := cmp.Or(m.Format, m.OlderFormat); {
	case !slices.Contains([]string{"0.1", "0.2", "0.3", "0.4"}, format):
		return m, fmt.Errorf("the manifest's version is %q, and Gander reads 0.1 to 0.4", format)
	case !slices.Contains([]string{"node", "python", "binary", "uv"}, m.Server.Type):
		return m, fmt.Errorf("the server's type %q is unknown", m.Server.Type)
	case m.Name == "" || m.Server.EntryPoint+m.Server.Config.Command == "":
		return m, errors.New("the manifest needs a name, and an entry point or a command")
	}
	m.python = pythonFor(archive, m.Compatibility.Runtimes.Python)
	return m, nil
}
