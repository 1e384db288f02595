package modelservice

import (
	"cmp"
	"log/slog"
	"net/url"
	"regexp"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
)

var (
	// closedName matches the models whose weights nobody can download, also those newer than the catalogue.
	closedName = regexp.MustCompile(
		`^(claude|sonnet|opus|haiku|chatgpt|codex|gemini|sonar|gpt-?([3-9]([o-]|$)|1\d|chat)|o[1-9](-|$)|` +
			`grok-([3-9]|code|build)|nova-(\d|pro|lite|micro|premier)|deepseek-(chat|reasoner)$|qwen[\d-]*(coder-)?(max|plus|turbo|flash))`,
	)
	// hostedRoute matches what gateways put before or after a name to say which service runs it.
	hostedRoute = regexp.MustCompile(
		`^(anthropic|azure|azure_ai|bedrock|cerebras|dashscope|deepinfra|fireworks_ai|gemini|github_copilot|` +
			`groq|openrouter|perplexity|sambanova|together_ai|vertex_ai|xai)/|(:free|-versatile|-instant)$`,
	)
	// downloadedName matches the name of a file of weights, which may also name the closed model that it learnt from.
	downloadedName = regexp.MustCompile(`gguf|mlx|distill|[-_.:]i?q\d`)
)

// relayOf returns the host through which the text leaves, for a model whose server is on this computer.
// It is "" if the text stays. known is what the server has said of the model.
func (p preset) relayOf(address, name string, known chat.Traits) string {
	switch {
	case known.Relay != "":
		return known.Relay
	case !network.IsLocal(address), p.ID == LocalID:
		return ""
	// Ollama lists its hosted models beside the local ones. Their names tell before the list does.
	case strings.HasSuffix(name, "-cloud"), strings.HasSuffix(name, ":cloud"):
		return "ollama.com"
	case known.OwnWeights:
		return ""
	case known.Price != nil && *known.Price != (chat.Price{}), p.namesHosted(name):
		return hostOf(address)
	default:
		return ""
	}
}

// runsModels reports whether the service is a program that people run models with at home.
func (p preset) runsModels() bool { return network.IsLocal(p.Address) }

// runsHere reports whether anything shows that a server on this computer runs a model itself.
func (p preset) runsHere(name string, known chat.Traits) bool {
	return p.ID == LocalID || p.runsModels() || known.OwnWeights || namesWeights(strings.ToLower(name))
}

// namesWeights reports whether a name, in lower case, gives a model's size or the form of its file.
func namesWeights(name string) bool {
	withoutWindow := strings.TrimSuffix(strings.TrimSuffix(name, "[1m]"), "-1m")
	return sizeInName.MatchString(withoutWindow) || downloadedName.MatchString(name)
}

// namesHosted reports whether a name is that of a model which a paid service runs.
func (p preset) namesHosted(name string) bool {
	name = strings.ToLower(name)
	switch {
	case hostedRoute.MatchString(name):
		return true
	case namesWeights(name):
		return false
	case closedName.MatchString(plainName(name)):
		return true
	}
	// The rest of the catalogue is open weights. A name of one word is in none of it, which spares reading it.
	return !p.runsModels() && strings.Contains(name, "-") && cataloguedPrice(name) != nil
}

// isFree reports whether a model runs on the user's own hardware: here, or with Ollama and its like on their own
// network.
func (p preset) isFree(address, name string, known chat.Traits) bool {
	if known.Relay != "" {
		return false
	}
	if network.IsLocal(address) {
		return true
	}
	return isNearby(address) && (known.OwnWeights || p.runsModels() && !p.namesHosted(name))
}

func isNearby(address string) bool {
	host := hostnameOf(address)
	return isPrivateIP(host) || strings.HasSuffix(host, ".local")
}

func hostnameOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

// noteRelay takes a server on this computer for a gateway, once it has named where a request went, or has charged for
// one.
func (r *Registry) noteRelay(model chat.Model, upstream string, charged bool) {
	// A gateway in a container reaches this computer under a name of its own.
	host := hostnameOf(upstream)
	if network.IsLocal(upstream) || host == "host.docker.internal" || host == "host.containers.internal" {
		host = ""
	}
	if host == "" && !charged {
		return
	}
	current := r.currentSettings()
	p, _ := presetFor(model.Provider)
	address := p.address(current)
	if !network.IsLocal(address) {
		return
	}
	host = cmp.Or(host, hostOf(address))
	earlier, _ := r.relayed.Swap(model, host)
	// An address from the environment may be another server's the next time.
	saved := current.Providers[model.Provider]
	isSavedAddress := strings.TrimRight(saved.BaseURL, "/") == address
	wasKnown := earlier != nil || saved.Models[model.Name].Reported.Relay != ""
	if wasKnown || !isSavedAddress {
		return
	}
	edit := settings.ProviderKey(model.Provider).Model(model.Name).Relay().Set(host)
	if err := r.settings.Apply(edit); err != nil {
		slog.Warn("a gateway is known as one for this launch only", "error", err)
	}
}

// reported returns what a model's server has said of it, in this launch or an earlier one.
func (r *Registry) reported(model chat.Model, current settings.Settings) chat.Traits {
	r.mu.Lock()
	traits := r.listed[model]
	r.mu.Unlock()
	if host, isRelayed := r.relayed.Load(model); isRelayed {
		traits.Relay = host.(string)
	}
	return traits.Or(current.Providers[model.Provider].Models[model.Name].Reported)
}
