package proposal

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/bundle"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/extension/mcpregistry"
	"gander/backend/platform/disk"
	"gander/backend/platform/download"
	"gander/backend/platform/runtimes"
)

const maxBundleBytes = 1 << 30

// Query says where to look for extensions.
type Query struct {
	Place Place `json:"place"`
	// Text is what was pasted, the path of a bundle, or what to search a registry for.
	Text string `json:"text"`
}

// A Place holds extensions that could be added.
type Place string

const (
	PlaceText      Place = "text"
	PlaceBundle    Place = "bundle"
	PlaceOtherApps Place = "otherApps"
	PlaceCatalogue Place = "catalogue"
	PlaceRegistry  Place = "registry"
)

// Found is the extensions of a place.
type Found struct {
	Proposals []Proposal     `json:"proposals"`
	Problems  []chat.Problem `json:"problems"`
}

// An Acceptance is the user's yes to a proposal, with its form.
type Acceptance struct {
	ID string `json:"id"`
	// Name is empty for the one proposed.
	Name   string              `json:"name"`
	Values map[string][]string `json:"values"`
}

// An Installer finds extensions, and adds those that the user accepts.
type Installer struct {
	Config   *config.Store
	Launcher *launch.Launcher
	// InstallRuntime begins to install a runtime, and does not wait for it.
	InstallRuntime func(runtimes.Runtime)
	HTTP           *http.Client
	// Downloads holds a bundle from a registry until it has been added.
	Downloads string
}

// Find reads the extensions of a place. It saves and starts nothing.
func (in Installer) Find(ctx context.Context, where Query) (found Found, err error) {
	switch where.Place {
	case PlaceCatalogue:
		found.Proposals, err = FromCatalogue()
	case PlaceOtherApps:
		found.Proposals, found.Problems = fromOtherApps()
	case PlaceRegistry:
		found.Proposals, err = in.fromRegistry(ctx, where.Text)
	case PlaceBundle:
		found.Proposals, err = in.fromBundle(where.Text)
	default:
		found.Proposals, err = read(where.Text)
	}
	for i, p := range found.Proposals {
		if runtime, lacking := in.Launcher.MissingRuntime(ctx, p.entry.Cmd); lacking {
			found.Proposals[i].Installs = runtime.Title()
		}
		p.entry.Confined = true
		found.Proposals[i].Access = in.Launcher.AccessOf(p.entry)
	}
	return found, err
}

// findAgain reads a proposal anew, so that no secret from its place passes through the page.
func (in Installer) findAgain(ctx context.Context, where Query, id string) (Proposal, error) {
	found, err := in.Find(ctx, where)
	if i := slices.IndexFunc(found.Proposals, func(p Proposal) bool { return p.ID == id }); i >= 0 {
		return found.Proposals[i], nil
	}
	return Proposal{}, cmp.Or(err, error(chat.NewProblem("problem.proposalChanged")))
}

// Accept adds an extension, kept to its folders, and installs the runtime that it lacks.
func (in Installer) Accept(ctx context.Context, where Query, yes Acceptance) error {
	p, err := in.findAgain(ctx, where, yes.ID)
	if err != nil {
		return err
	}
	entry, secrets, err := p.fill(yes.Values)
	entry.Name = cmp.Or(strings.TrimSpace(yes.Name), entry.Name)
	if err = cmp.Or(err, in.Config.CanSave(entry, secrets)); err != nil {
		return err
	}
	if p.bundle != nil {
		if err := unpack(ctx, p.bundle, in.Config.BundleFolder(entry.Bundle)); err != nil {
			return err
		}
		if filepath.Dir(where.Text) == in.Downloads {
			defer os.Remove(where.Text)
		}
	}
	if runtime, lacking := in.Launcher.MissingRuntime(ctx, entry.Cmd); lacking {
		in.InstallRuntime(runtime)
	}
	return in.Config.Save(ctx, in.Config.Confined(entry, secrets), secrets)
}

// Fetch downloads the bundle that a registry lists, and returns where it is.
func (in Installer) Fetch(ctx context.Context, where Query, id string) (Query, error) {
	p, err := in.findAgain(ctx, where, id)
	if err != nil {
		return Query{}, err
	}
	err = download.Fetch(ctx, in.HTTP, p.file, nil)
	if err == nil {
		in.Config.Audit.Write("checksum", p.file.URL, "passed", p.file.SHA256)
	} else if chat.IsProblem(err, "problem.downloadDamaged") {
		in.Config.Audit.Write("checksum", p.file.URL, "refused", chat.AsProblem(err).Detail)
	}
	return Query{Place: PlaceBundle, Text: p.file.Path}, err
}

func (in Installer) fromRegistry(ctx context.Context, query string) ([]Proposal, error) {
	servers, err := mcpregistry.Search(ctx, in.HTTP, query)
	var proposals []Proposal
	for _, server := range servers {
		server.Entry.Description = server.About
		p := propose(server.Entry, server.Inputs, nil)
		p.Listing = &Listing{
			Maker:      server.Publisher,
			Category:   CategoryOther,
			About:      server.About,
			Docs:       server.Website,
			Unreviewed: true,
		}
		p.Download = server.Bundle.URL
		if p.Download != "" {
			path := filepath.Join(in.Downloads, server.Bundle.SHA256[:16]+".mcpb")
			p.file = download.File{URL: p.Download, SHA256: server.Bundle.SHA256, Path: path, MaxBytes: maxBundleBytes}
		}
		p.identify(server.ID + server.Bundle.SHA256)
		proposals = append(proposals, p)
	}
	return proposals, err
}

func (in Installer) fromBundle(path string) ([]Proposal, error) {
	b, err := bundle.Open(path)
	if chat.IsProblem(err, "problem.bundleTampered") {
		in.Config.Audit.Write("signature", path, "refused", chat.AsProblem(err).Detail)
	}
	if err != nil {
		return nil, err
	}
	verdict := "unsigned"
	if b.Signature.Trusted {
		verdict = "passed"
	} else if b.Signature.Signed {
		verdict = "unknown signer"
	}
	in.Config.Audit.Write("signature", path, verdict, strings.TrimSpace(b.SHA256+" "+b.Signature.Signer))

	folder := b.SHA256[:16]
	entry, inputs := b.Template(in.Config.BundleFolder(folder))
	entry.Bundle = folder
	entry.Description = b.About
	p := propose(entry, inputs, nil)
	p.bundle = b
	p.Seal = &Seal{Signer: b.Signature.Signer, Trusted: b.Signature.Trusted}
	p.Listing = &Listing{Maker: b.Author, Category: CategoryOther, About: b.About, Unreviewed: true}
	p.identify(b.SHA256)
	return []Proposal{p}, nil
}

// unpack unpacks a bundle, and never leaves its folder half filled.
// A folder that is there already holds this very bundle, since the checksum names it.
func unpack(ctx context.Context, b *bundle.Bundle, folder string) error {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	staging := folder + "." + chat.NewID()
	defer os.RemoveAll(staging)
	if err := b.Unpack(ctx, staging); err != nil {
		return err
	}
	return disk.Rename(staging, folder)
}
