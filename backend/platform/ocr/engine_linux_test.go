package ocr

import (
	"testing"

	"gander/backend/testkit"
)

func TestTheUsersLanguagesAreUsedWhereInstalled(t *testing.T) {
	const heading = "List of available languages in \"/usr/share/tessdata/\" (5):\n"
	const many = heading + "chi_sim\nchi_tra\neng\nosd\npol\n"
	testkit.Equal(t, chooseLanguages(many, []string{"de", "pl-PL", "en-GB"}), "pol+eng")
	testkit.Equal(t, chooseLanguages(many, []string{"zh-TW", "zh"}), "chi_tra+chi_sim+eng")
	testkit.Equal(t, chooseLanguages(heading+"osd\npol\n", nil), "pol")
	testkit.Equal(t, chooseLanguages(heading+"osd\n", nil), "")
}
