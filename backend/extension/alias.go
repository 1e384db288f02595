package extension

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"gander/backend/chat"
)

// alias is the name under which the model sees an extension's tool. A name that
// must be bent to be legal ends in a hash of the true one, which keeps it unique
// and does not depend on what else is installed.
func alias(key, tool string) string {
	name := key + "__" + tool
	legal := chat.LegalToolName(name)
	if legal == name && !strings.Contains(key+"_", "__") {
		return name
	}
	hash := sha256.Sum256([]byte(key + "\x00" + tool))
	suffix := fmt.Sprintf("_%x", hash[:3])
	return legal[:min(len(legal), chat.MaxToolName-len(suffix))] + suffix
}

// ToolPrefix is how the names of an extension's tools begin.
func ToolPrefix(key string) string { return chat.LegalToolName(key + "__") }
