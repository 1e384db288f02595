package cli

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/host"
	"gander/backend/host/session"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
)

// addExtensions gives a new chat the extensions that the flags name.
func (f *runFlags) addExtensions(
	ctx context.Context,
	h *host.Host,
	summary chat.Summary,
	setup *session.ChatOptions,
) error {
	for _, line := range f.extensions {
		own, err := h.ExtensionConfig.ParseForChat(ctx, summary, line, setup.Extensions)
		if err != nil {
			return err
		}
		setup.Extensions = append(setup.Extensions, own)
	}
	for _, text := range f.addresses {
		spec, err := parseRemoteSpec(text)
		if err != nil {
			return err
		}
		own, err := h.ExtensionConfig.ImportServer(ctx, summary, spec)
		if err != nil {
			return err
		}
		setup.Extensions = append(setup.Extensions, own)
	}
	for _, name := range f.builtins {
		keys, _, err := h.ExtensionConfig.Select([]settings.Extension{{Type: settings.TypeBuiltin, Name: name}})
		if err != nil {
			return err
		}
		if keys == nil {
			return chat.NewProblem("problem.extensionNotBuiltIn", "name", name)
		}
		setup.With = append(setup.With, keys...)
	}
	if f.noProfile && setup.Only == nil {
		setup.Only = []string{}
	}
	return nil
}

// parseRemoteSpec reads "URL [timeout=SECONDS]", and names the extension after its address.
func parseRemoteSpec(text string) (config.ServerSpec, error) {
	address, option, _ := strings.Cut(strings.TrimSpace(text), " ")
	parsed, err := url.Parse(address)
	spec := config.ServerSpec{Address: address}
	if option != "" && err == nil {
		spec.Timeout, err = strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(option), "timeout="))
	}
	if err != nil || spec.Timeout < 0 || !network.IsWebAddress(address) {
		return spec, chat.NewProblem("problem.address")
	}
	spec.Name = parsed.Host + strings.TrimRight(parsed.Path, "/")
	return spec, nil
}
