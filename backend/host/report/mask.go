package report

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/platform/sharedfile"
)

// privateKeys are the keys of the settings under which people write secrets or private things.
var privateKeys = []string{"env", "envs", "headers", "args", "code", "about_me", "rules"}

// maskedSettings returns the settings without their comments and their private values.
func maskedSettings(path string) string {
	const unreadable = "The file cannot be read."
	var tree any
	raw, err := sharedfile.Read(path)
	if err != nil || yaml.Unmarshal(raw, &tree) != nil {
		return unreadable
	}
	written, err := yaml.Marshal(mask(tree, false))
	if err != nil {
		return unreadable
	}
	return string(written)
}

// mask hides the values below private keys, and the query of any address. With private set, it hides every value.
func mask(value any, private bool) any {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			value[key] = mask(inner, private || slices.Contains(privateKeys, strings.ToLower(key)))
		}
		return value
	case []any:
		for i, inner := range value {
			value[i] = mask(inner, private)
		}
		return value
	case string:
		if address, _, hasQuery := strings.Cut(value, "?"); !private && hasQuery {
			return address + "?[hidden]"
		}
	}
	if private {
		return "[hidden]"
	}
	return value
}
