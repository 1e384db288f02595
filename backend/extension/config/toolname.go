package config

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"gander/backend/chat"
)

// ToolName returns the name under which the model sees a tool of the extension with this key. A name that has to be
// changed to be legal ends in a hash of the true one, which keeps it unique whatever else is installed.
func ToolName(key, tool string) string {
	name := key + "__" + tool
	legal := chat.LegalToolName(name)
	if legal == name && !strings.Contains(key+"_", "__") {
		return name
	}
	hash := sha256.Sum256([]byte(key + "\x00" + tool))
	suffix := fmt.Sprintf("_%x", hash[:3])
	return legal[:min(len(legal), chat.MaxToolName-len(suffix))] + suffix
}

// ToolPrefix returns how the names of an extension's tools begin.
func ToolPrefix(key string) string { return chat.LegalToolName(key + "__") }
