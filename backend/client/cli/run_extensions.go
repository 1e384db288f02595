package cli

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"gander/backend/platform/network"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/host"
	"gander/backend/platform/settings"
)

// addExtensions gives a setup those that the flags name.
func (f *runFlags) addExtensions(
	ctx context.Context,
	h *host.Host,
	summary chat.Summary,
	setup *host.ChatOptions,
) error {
	for _, line := range f.extensions {
		own, err := h.Extensions.ParseForChat(ctx, summary, line, setup.Extensions)
		if err != nil {
			return err
		}
		setup.Extensions = append(setup.Extensions, own)
	}
	for _, text := range f.addresses {
		loan, err := remoteEntry(text)
		if err != nil {
			return err
		}
		own, err := h.Extensions.ImportServer(ctx, summary, loan)
		if err != nil {
			return err
		}
		setup.Extensions = append(setup.Extensions, own)
	}
	for _, name := range f.builtins {
		keys, _, err := h.Extensions.Select([]settings.Extension{{Type: settings.TypeBuiltin, Name: name}})
		if err != nil {
			return err
		} else if keys == nil {
			return chat.NewProblem("problem.extensionNotBuiltIn", "name", name)
		}
		setup.With = append(setup.With, keys...)
	}
	if f.noProfile && setup.Only == nil {
		setup.Only = []string{}
	}
	return nil
}

// remoteEntry reads "URL [timeout=SECONDS]", and names the extension after its address.
func remoteEntry(text string) (extension.ServerSpec, error) {
	address, option, _ := strings.Cut(strings.TrimSpace(text), " ")
	parsed, err := url.Parse(address)
	entry := extension.ServerSpec{Address: address}
	if option != "" && err == nil {
		entry.Timeout, err = strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(option), "timeout="))
	}
	if err != nil || entry.Timeout < 0 || !network.IsWebAddress(address) {
		return entry, chat.NewProblem("problem.address")
	}
	entry.Name = parsed.Host + strings.TrimRight(parsed.Path, "/")
	return entry, nil
}
