package modelservice

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"gander/backend/model/provider"
	"gander/backend/platform/settings"
)

// fallbackListings names the models of a service that has no list: those that the user has named, and those that Gander
// knows.
func (r *Registry) fallbackListings(service Service, named string) (listings []provider.Listing) {
	current := r.currentSettings()
	names := append(slices.Collect(maps.Keys(current.Providers[service.ID].Models)), named)
	if p, _ := presetFor(service.ID); !service.Named && (p.isAt(service.BaseURL) || service.Keyless) {
		known := r.knownNames(p)
		if service.Protocol == settings.ProtocolBedrock {
			known = r.inRegion(p, service.BaseURL, known)
		}
		names = append(names, known...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != "" {
			listings = append(listings, provider.Listing{Name: name})
		}
	}
	return listings
}

// knownNames returns a service's models in the catalogue, and the newer ones in the list of prices.
func (r *Registry) knownNames(p preset) []string {
	var names []string
	catalogued, _ := p.catalogued()
	for _, listing := range catalogued {
		names = append(names, listing.Name)
	}
	if p.Newer == "" {
		return names
	}
	newer := regexp.MustCompile(p.Newer)
	for _, id := range r.Prices.List().Current(p.Prices) {
		if newer.MatchString(id) {
			names = append(names, id)
		}
	}
	return names
}

// inRegion fits Bedrock's names, which begin with the area that may serve a request, to the region in an address.
func (r *Registry) inRegion(p preset, address string, names []string) (fitted []string) {
	area := "global"
	switch {
	case strings.Contains(address, ".us-gov-"):
		// GovCloud has profiles of its own, which no list names.
		return nil
	case strings.Contains(address, ".us-"):
		area = "us"
	case strings.Contains(address, ".eu-"):
		area = "eu"
	}
	for _, name := range names {
		from, model, _ := strings.Cut(name, ".")
		name = area + "." + model
		isPriced := r.Prices.List().Find(p.Prices, name).Tariff(time.Now()).Price() != nil
		// That the US has a model does not show that Europe has it.
		if from == area || isPriced && (from == "global" || area == "global") {
			fitted = append(fitted, name)
		}
	}
	return fitted
}
