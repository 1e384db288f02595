package config

import (
	"strings"
	"testing"

	"gander/backend/testkit"
)

func TestOnlyOwnVariablesAreSubstitutedAndOnlyOnce(t *testing.T) {
	variables := map[string]string{"A": "$B", "B": "two"}
	testkit.Equal(t, Substitute("$A ${B} ${ B } $HOME ${} $", variables), "$B two two $HOME ${} $")
}

func TestEveryDangerousVariableIsListed(t *testing.T) {
	testkit.Equal(t, len(strings.Fields(dangerous)), 31)
}
