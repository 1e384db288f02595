package text

import (
	"crypto/sha256"
	"encoding/hex"
)

// ShortHash returns the first half of some content's SHA-256, as 32 hexadecimal digits.
// Such hashes name stored files and records, so the result for a given content must never change.
func ShortHash[T string | []byte](content T) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:sha256.Size/2])
}
