package refusal

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func results(count int) []chat.Part {
	parts := make([]chat.Part, count)
	for i := range parts {
		parts[i] = chat.Part{ID: fmt.Sprint(i), Kind: chat.PartMaterial, Fresh: i < count/2}
	}
	return parts
}

func TestOnlyTheRefusedPartsAreFoundAmongHundreds(t *testing.T) {
	parts := results(300)
	for first := range parts {
		for _, second := range []int{first, 299} {
			refused := slices.Compact([]chat.Part{parts[first], parts[second]})
			var lastAccepted []chat.Part
			paid := 0
			found, err := Find(parts, false, func(without []chat.Part) (bool, error) {
				accepted := slices.Contains(without, parts[first]) && slices.Contains(without, parts[second])
				if accepted {
					lastAccepted = without
					paid++
				}
				return accepted, nil
			})
			testkit.OK(t, err)
			testkit.Equal(t, found, refused)
			testkit.Equal(t, lastAccepted, refused)
			if paid > 10*len(refused) {
				t.Fatalf("%d requests were paid for to find %v", paid, refused)
			}
		}
	}
}

func TestNothingIsFoundIfNoPartIsToBlame(t *testing.T) {
	trials := 0
	found, err := Find(results(300), true, func([]chat.Part) (bool, error) {
		trials++
		return false, nil
	})
	testkit.OK(t, err)
	testkit.Equal(t, []int{len(found), trials}, []int{0, 2})
}

func TestASearchThatCannotFinishKeepsWhatWasAccepted(t *testing.T) {
	parts := results(300)
	for _, failure := range []error{nil, errors.New("the limit is reached")} {
		trials := 0
		found, err := Find(parts, false, func([]chat.Part) (bool, error) {
			trials++
			if trials == 1 {
				return true, nil
			}
			return false, failure
		})
		testkit.OK(t, err)
		testkit.Equal(t, found, parts[:150])
		testkit.Equal(t, trials <= maxTrials, true)
	}
}
