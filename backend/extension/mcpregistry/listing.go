package mcpregistry

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gander/backend/platform/settings"
)

// A listing is a server.json.
type listing struct {
	Name, Title, Description, Version, WebsiteURL string

	Repository struct{ URL string }
	Remotes    []remote
	Packages   []listedPackage
}

type remote struct {
	Type, URL string
	Headers   []setting
	Variables map[string]setting
}

type listedPackage struct {
	RegistryType, RegistryBaseURL, Identifier, Version, FileSHA256 string

	Transport                                                struct{ Type string }
	RuntimeArguments, PackageArguments, EnvironmentVariables []setting
}

var (
	webAddress = regexp.MustCompile(`^https?://[^/\s]\S*$`)
	digest     = regexp.MustCompile(`^[0-9a-f]{64}$`)
	plainName  = regexp.MustCompile(`^\w[\w.-]*$`)
	// These patterns admit nothing that a runner would read as a flag, a path or an address.
	pinnedPackage = regexp.MustCompile(`^(@\w[\w.-]*/)?\w[\w.-]*@(v?\d[\w.+!-]*|latest)$`)
	imageName     = regexp.MustCompile(`^\w[\w./:@-]*$`)
)

// describe returns the listed server. It reports false if Gander has no way to run it.
func (l listing) describe() (Server, bool) {
	publisher, short, _ := strings.Cut(l.Name, "/")
	server, ok := l.bestWay()
	ok = ok && short != ""
	if slices.Contains([]string{"mcp", "server", "mcp-server"}, short) {
		// Such a short name would say nothing alone.
		short = l.Name
	}
	server.ID = l.Name + "@" + l.Version
	server.Title = cmp.Or(l.Title, short)
	server.About = l.Description
	server.Publisher = publisher
	server.Entry.Name = server.Title
	server.Website = cmp.Or(webAddress.FindString(l.WebsiteURL), webAddress.FindString(l.Repository.URL))
	return server, ok
}

// bestWay returns the way to run the server that asks least of the user's computer.
func (l listing) bestWay() (Server, bool) {
	for _, transport := range []string{"streamable-http", "sse"} {
		for _, r := range l.Remotes {
			if r.Type == transport && (webAddress.MatchString(r.URL) || strings.HasPrefix(r.URL, "{")) {
				return r.template(), true
			}
		}
	}
	for _, kind := range []string{"npm", "pypi", "mcpb", "oci"} {
		for _, p := range l.Packages {
			if p.RegistryType != kind || p.Transport.Type != "stdio" {
				continue
			}
			if server, ok := p.template(); ok {
				return server, true
			}
		}
	}
	return Server{}, false
}

// template returns the entry for a remote. Both transports get one type,
// since Gander falls back to SSE by itself.
func (r remote) template() Server {
	var f form
	address := f.value(setting{Value: r.URL, Variables: r.Variables, IsRequired: true})
	entry := settings.Extension{Type: settings.TypeHTTP, URI: address, Headers: f.values(r.Headers)}
	return Server{Entry: entry, Inputs: f.inputs}
}

func (p listedPackage) template() (server Server, ok bool) {
	pinned := p.Identifier + "@" + p.Version
	switch p.RegistryType {
	case "npm":
		flags := append([]string{"-y"}, p.source("--registry")...)
		return p.runBy("npx", flags, pinned), pinnedPackage.MatchString(pinned)
	case "pypi":
		return p.runBy("uvx", p.source("--default-index"), pinned), pinnedPackage.MatchString(pinned)
	case "mcpb":
		server.Bundle.URL = p.Identifier
		server.Bundle.SHA256 = p.FileSHA256
		return server, webAddress.MatchString(p.Identifier) && digest.MatchString(p.FileSHA256)
	default:
		flags := []string{"run", "-i", "--rm"}
		for _, variable := range p.EnvironmentVariables {
			if plainName.MatchString(variable.Name) {
				flags = append(flags, "-e", variable.Name)
			}
		}
		isPlain := imageName.MatchString(p.Identifier) && imageName.MatchString(p.image())
		return p.runBy("docker", flags, p.image()), isPlain
	}
}

func (p listedPackage) runBy(runner string, flags []string, target string) Server {
	var f form
	// Many listings spell out the runner's usual flags.
	extra := slices.DeleteFunc(slices.Clone(p.RuntimeArguments), func(s setting) bool {
		return slices.Contains([]string{"-y", "--yes", "run", "-i", "--rm"}, cmp.Or(s.Name, s.Value))
	})
	args := slices.Concat(flags, f.arguments(extra), []string{target}, f.arguments(p.PackageArguments))
	entry := settings.Extension{
		Type: settings.TypeStdio,
		Cmd:  runner,
		Args: args,
		Envs: f.values(p.EnvironmentVariables),
	}
	return Server{Entry: entry, Inputs: f.inputs}
}

// source puts where the package comes from on the command line, for the user to see. The official
// registry admits only the runners' own defaults, and to name those would bypass a user's mirror.
func (p listedPackage) source(flag string) []string {
	address := strings.TrimRight(p.RegistryBaseURL, "/")
	if address == "" || base() == official {
		return nil
	}
	if p.RegistryType == "pypi" {
		address = strings.TrimSuffix(address, "/simple") + "/simple"
	}
	return []string{flag + "=" + address}
}

// image returns the full name of a container image. Older listings keep its host and its tag apart.
func (p listedPackage) image() string {
	image := p.Identifier
	if _, host, _ := strings.Cut(strings.TrimRight(p.RegistryBaseURL, "/"), "://"); host != "" {
		image = host + "/" + strings.TrimPrefix(image, host+"/")
	}
	if p.Version != "" && !strings.Contains(image[strings.LastIndex(image, "/")+1:], ":") {
		image += ":" + p.Version
	}
	return image
}
