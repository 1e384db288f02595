package spreadsheet

import (
	"bytes"
	"cmp"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/reading"
)

// defaultPassword is what Excel encrypts a workbook with that is protected, but opens without asking for a password.
const defaultPassword = "VelvetSweatshop"

// Unlock returns the archive inside an encrypted Excel, Word or PowerPoint file.
// A wrong or missing password gives [reading.ErrLocked].
func Unlock(data []byte, password string) ([]byte, error) {
	archive, err := excelize.Decrypt(data, &excelize.Options{Password: cmp.Or(password, defaultPassword)})
	// A wrong password gives no error, but random bytes.
	if err != nil || !bytes.HasPrefix(archive, []byte("PK\x03\x04")) {
		return nil, reading.ErrLocked
	}
	return archive, nil
}
