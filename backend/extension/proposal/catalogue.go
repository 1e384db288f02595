package proposal

import (
	"encoding/json"

	"gander/assets"
)

// A Listing is what the catalogue, a registry or a bundle says of an extension.
type Listing struct {
	Maker    string   `json:"maker"`
	Category Category `json:"category"`
	About    string   `json:"about"`
	// Restriction is set if an ordinary account cannot use it.
	Restriction Restriction `json:"restriction,omitzero"`
	// Needs is what the user must have first, such as an account.
	Needs string `json:"needs"`
	// Docs is the maker's page that the entry was checked against.
	Docs string `json:"docs"`
	// Unreviewed is set if these are its publisher's own words, which nobody has checked.
	Unreviewed bool `json:"unreviewed"`
}

// A Restriction says which kind of account an extension demands.
type Restriction string

const (
	// RestrictionWorkspace is Google's account for companies and schools.
	RestrictionWorkspace Restriction = "workspace"
	RestrictionCompany   Restriction = "company"
	RestrictionDeveloper Restriction = "developer"
	RestrictionPaid      Restriction = "paid"
)

// A Category is a heading of the catalogue.
type Category string

const (
	CategoryMail     Category = "mail"
	CategoryCalendar Category = "calendar"
	CategoryNotes    Category = "notes"
	CategoryFiles    Category = "files"
	CategoryBrowser  Category = "browser"
	CategoryTasks    Category = "tasks"
	CategorySearch   Category = "search"
	CategoryDesign   Category = "design"
	CategoryMoney    Category = "money"
	CategoryOther    Category = "other"
)

// FromCatalogue returns the extensions that come listed with Gander.
func FromCatalogue() ([]Proposal, error) {
	var entries []struct {
		Listing
		Name   string
		Server source
		// Screen is set for one that opens a browser, and OpenWorld for one that works at a service.
		Screen, OpenWorld bool
	}
	err := json.Unmarshal(assets.Catalogue, &entries)
	var proposals []Proposal
	for _, entry := range entries {
		p := entry.Server.propose(entry.Name)
		p.Listing = &entry.Listing
		p.entry.Description = entry.About
		p.Screen = entry.Screen
		p.entry.Screen = entry.Screen
		p.entry.OpenWorld = entry.OpenWorld
		proposals = append(proposals, p)
	}
	return proposals, err
}
