package provider

import (
	"errors"
	"regexp"

	"gander/backend/chat"
)

// A Blame is the part of a request that a refusal is about.
type Blame int

const (
	// BlamesNothing is for failures that are not about what the request holds, such as a wrong key.
	BlamesNothing Blame = iota
	// BlamesUnknown is for a refusal that gives no reason which Gander knows.
	BlamesUnknown
	// BlamesText is for a content filter, or a text that the service cannot take.
	BlamesText
	// BlamesPicture is for one picture that the service cannot take, though it takes others.
	BlamesPicture
)

var (
	badPicture = regexp.MustCompile(
		`(?i)(could not|unable to|failed to|cannot) (process|decode|parse|load|identify) (the |input )?image|` +
			`image_parse_error|` +
			`(invalid|unsupported|corrupt(ed)?)[ _](base64[ _])?image\b|` +
			`image[ _](is not valid|exceeds|too[ _]large|does not match|dimensions)`,
	)
	badText = regexp.MustCompile(
		`(?i)surrogate|(invalid|not valid) (utf-?8|unicode)|null (byte|character)|special token`,
	)
)

// BlameOf says what a failed request was refused for.
func BlameOf(err error) Blame {
	failure, isFailure := errors.AsType[*Failure](err)
	switch {
	case !isFailure:
		return BlamesNothing
	case IsFiltered(err):
		return BlamesText
	// A firewall before a service answers 403 to a passage that looks like an attack.
	case !chat.IsProblem(err, "problem.refused") && !chat.IsProblem(err, "problem.forbidden"):
		return BlamesNothing
	case badPicture.MatchString(failure.Problem.Detail):
		return BlamesPicture
	case badText.MatchString(failure.Problem.Detail):
		return BlamesText
	default:
		return BlamesUnknown
	}
}
