package settings

import "gander/backend/chat"

// ProviderKeys is the key of one provider's entry. Its methods return the keys of the entry's fields.
type ProviderKeys struct{ Key[Provider] }

// ProviderKey returns the key of a provider's entry.
func ProviderKey(id string) ProviderKeys { return ProviderKeys{entryKey(providersKey, id)} }

// BaseURL returns the key of [Provider.BaseURL].
func (k ProviderKeys) BaseURL() Key[string] {
	return fieldKey(k.Key, func(p *Provider) *string { return &p.BaseURL })
}

// Protocol returns the key of [Provider.Protocol].
func (k ProviderKeys) Protocol() Key[Protocol] {
	return fieldKey(k.Key, func(p *Provider) *Protocol { return &p.Protocol })
}

// Agent returns the key of [Provider.Agent].
func (k ProviderKeys) Agent() Key[*Agent] {
	return fieldKey(k.Key, func(p *Provider) **Agent { return &p.Agent })
}

// Model returns the key of one of [Provider.Models].
func (k ProviderKeys) Model(name string) ModelKeys {
	models := fieldKey(k.Key, func(p *Provider) *map[string]SavedModel { return &p.Models })
	return ModelKeys{entryKey(models, name)}
}

// ModelKeys is the key of one saved model. Its methods return the keys of the model's fields.
type ModelKeys struct{ Key[SavedModel] }

// Reported returns the key of [SavedModel.Reported].
func (k ModelKeys) Reported() Key[chat.Traits] {
	return fieldKey(k.Key, func(s *SavedModel) *chat.Traits { return &s.Reported })
}

// Relay returns the key of the relay within [SavedModel.Reported].
func (k ModelKeys) Relay() Key[string] {
	return fieldKey(k.Reported(), func(t *chat.Traits) *string { return &t.Relay })
}

// ExtensionKeys is the key of one extension's entry. Its methods return the keys of the entry's fields.
type ExtensionKeys struct{ Key[Extension] }

// ExtensionKey returns the key of an extension's entry.
func ExtensionKey(key string) ExtensionKeys { return ExtensionKeys{entryKey(extensionsKey, key)} }

// Enabled returns the key of [Extension.Enabled].
func (k ExtensionKeys) Enabled() Key[bool] {
	return fieldKey(k.Key, func(e *Extension) *bool { return &e.Enabled })
}

// Name returns the key of [Extension.Name].
func (k ExtensionKeys) Name() Key[string] {
	return fieldKey(k.Key, func(e *Extension) *string { return &e.Name })
}

// Cmd returns the key of [Extension.Cmd].
func (k ExtensionKeys) Cmd() Key[string] {
	return fieldKey(k.Key, func(e *Extension) *string { return &e.Cmd })
}

// Args returns the key of [Extension.Args].
func (k ExtensionKeys) Args() Key[[]string] {
	return fieldKey(k.Key, func(e *Extension) *[]string { return &e.Args })
}

// SHA256 returns the key of [Extension.SHA256].
func (k ExtensionKeys) SHA256() Key[string] {
	return fieldKey(k.Key, func(e *Extension) *string { return &e.SHA256 })
}

// Confined returns the key of [Extension.Confined].
func (k ExtensionKeys) Confined() Key[bool] {
	return fieldKey(k.Key, func(e *Extension) *bool { return &e.Confined })
}

// Folders returns the key of [Extension.Folders].
func (k ExtensionKeys) Folders() Key[[]string] {
	return fieldKey(k.Key, func(e *Extension) *[]string { return &e.Folders })
}

// URI returns the key of [Extension.URI].
func (k ExtensionKeys) URI() Key[string] {
	return fieldKey(k.Key, func(e *Extension) *string { return &e.URI })
}

// Env returns the key of [Extension.Env].
func (k ExtensionKeys) Env() Key[map[string]string] {
	return fieldKey(k.Key, func(e *Extension) *map[string]string { return &e.Env })
}

// Envs returns the key of [Extension.Envs].
func (k ExtensionKeys) Envs() Key[map[string]string] {
	return fieldKey(k.Key, func(e *Extension) *map[string]string { return &e.Envs })
}

// EnvKeys returns the key of [Extension.EnvKeys].
func (k ExtensionKeys) EnvKeys() Key[[]string] {
	return fieldKey(k.Key, func(e *Extension) *[]string { return &e.EnvKeys })
}
