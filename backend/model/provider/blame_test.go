package provider_test

import (
	"testing"

	"gander/backend/model/provider"
)

func TestARefusalIsBlamedOnThePartThatItNames(t *testing.T) {
	for body, want := range map[string]provider.Blame{
		"Could not process image":                                 provider.BlamesPicture,
		"Image does not match the provided media type image/png":  provider.BlamesPicture,
		`{"code":"image_parse_error"}`:                            provider.BlamesPicture,
		"Unable to process input image":                           provider.BlamesPicture,
		"this model does not support image input":                 provider.BlamesUnknown,
		"Invalid content type. image_url is only for some models": provider.BlamesUnknown,
		`{"code":"content_filter"}`:                               provider.BlamesText,
		"no low surrogate in string":                              provider.BlamesText,
		"API key not valid":                                       provider.BlamesNothing,
		`{"code":"string_above_max_length"}`:                      provider.BlamesNothing,
	} {
		if got := provider.BlameOf(provider.Endpoint{}.Refused(400, nil, body)); got != want {
			t.Errorf("%s: got %d, want %d", body, got, want)
		}
	}
}
