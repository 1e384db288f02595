package modelservice

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gander/assets"
	"gander/backend/platform/settings"
)

// A preset is a service that Gander knows by name.
type preset struct {
	ID, Title string
	Protocol  settings.Protocol
	Address   string
	// Where each customer has their own address, Pattern shows how one looks, and Own matches it.
	Pattern, Own string
	// Keyless marks a service that takes this computer's sign-in to it in place of a key.
	Keyless bool
	// Plan is set for a service that the user signs in to, and that their subscription pays for.
	Plan *planPages
	// Imitated marks a name that people also point at other servers, which speak only Chat Completions.
	Imitated bool
	// KeyPage is where people get a key. Services without one run on the user's own computer.
	KeyPage string
	// AccountPage is where people add credit or raise their limits, if such a page is known.
	AccountPage string
	// KeyVariable is the maker's name for the key in the environment, if that is not ID_API_KEY.
	KeyVariable string
	// KeyCheck is a path that needs the key, where the list of models does not.
	KeyCheck string
	// List says what the service's list of models is good for.
	List listKind
	// Catalogue names its parts of the catalogue of windows and abilities.
	Catalogue []string
	// Prices names its part of the list of prices.
	Prices string
	// Newer matches the ids in that part which can be asked for as they stand, where the service has no list of models.
	Newer string
	// Favourite matches the models worth preselecting; the newest version wins.
	Favourite string
	// Featured marks a service that the first screen shows.
	Featured bool
}

// A listKind says what a service's list of models is good for. The usual one also proves the key.
type listKind string

const (
	// listOpen is a list that anyone may read, so it proves nothing about the key.
	listOpen listKind = "open"
	// listNamed is a list of no use, since the user names each model that they deploy.
	listNamed listKind = "named"
)

var presets = sync.OnceValue(func() (all []preset) {
	if err := json.Unmarshal(assets.Services, &all); err != nil {
		// The list ships with the program, so a fault in it is a bug.
		panic(err)
	}
	return append(all, preset{ID: LocalID, Title: "This computer", Address: "http://127.0.0.1"})
})

func presetFor(id string) (preset, bool) {
	if i := slices.IndexFunc(presets(), func(p preset) bool { return p.ID == id }); i >= 0 {
		return presets()[i], true
	}
	return preset{ID: id}, false
}

func (p preset) variable(suffix string) string {
	return strings.ToUpper(strings.ReplaceAll(p.ID, "-", "_")) + "_" + suffix
}

func (p preset) environmentAddress() string { return os.Getenv(p.variable("BASE_URL")) }

func (p preset) environmentKey() string {
	if p.Plan != nil {
		return ""
	}
	return strings.TrimSpace(cmp.Or(os.Getenv(p.variable("API_KEY")), os.Getenv(p.KeyVariable)))
}

// address returns where a service is now.
func (p preset) address(current settings.Settings) string {
	return strings.TrimRight(cmp.Or(p.environmentAddress(), current.Providers[p.ID].BaseURL, p.Address), "/")
}

// isAt reports whether an address is the service's own, and not another server under its name.
func (p preset) isAt(address string) bool {
	return address == p.Address || p.Own != "" && regexp.MustCompile(p.Own).MatchString(address)
}

func (p preset) protocolAt(address string) settings.Protocol {
	if p.Protocol == "" || p.Imitated && !p.isAt(address) {
		return settings.ProtocolCompletions
	}
	return p.Protocol
}

const (
	goodWithTools = `(?i)qwen|gpt-oss|mistral|llama-?[34]|granite`
	// cannotChat matches the models that lists hold beside the ones for conversation.
	cannotChat = `(?i)embed|rerank|whisper|tts|dall-e|moderation|-image|audio|realtime|transcribe|^sora|^davinci|^babbage`
)

// suggest picks the model to preselect from a list that is not empty. usual is the catalogue's pick, if it has one.
func (p preset) suggest(options []Option, usual string) string {
	favourite := regexp.MustCompile(cmp.Or(p.Favourite, goodWithTools))
	// Someone who runs models at home expects the preselected one to stay there.
	options = prefer(options, func(o Option) bool { return o.Destination == "" })
	options = prefer(options, func(o Option) bool { return p.Favourite == "" && o.Name == usual })
	options = prefer(options, func(o Option) bool { return favourite.MatchString(o.Name) })
	options = prefer(options, func(o Option) bool { return o.Price != nil })
	byVersion := func(a, b Option) int { return cmp.Compare(padNumbers(a.Name), padNumbers(b.Name)) }
	return slices.MaxFunc(options, byVersion).Name
}

// prefer returns the options that are liked, or all if none is.
func prefer(options []Option, liked func(Option) bool) []Option {
	if !slices.ContainsFunc(options, liked) {
		return options
	}
	return slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return !liked(o) })
}

var number = regexp.MustCompile(`\d+`)

// padNumbers makes version 10 sort after version 9. A date is no version.
func padNumbers(name string) string {
	return number.ReplaceAllStringFunc(undated(name), func(digits string) string { return fmt.Sprintf("%09s", digits) })
}
