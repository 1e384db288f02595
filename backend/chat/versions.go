package chat

// A FileVersion is the content of a file as a call read or left it.
type FileVersion struct {
	// Path starts at the chat's folder if the file is in there, so that it outlasts a renaming of the folder.
	Path string `json:"path"`
	// Sum is a hash of the content.
	Sum string `json:"sum"`
	// From is the Sum before an edit. The model knows no more of the file than it knew of that.
	From string `json:"from,omitzero"`
	// Created is set if the call made the file where there was none.
	Created bool `json:"created,omitzero"`
	Familiarity
}

// A Familiarity is how well the model knows one content of a file.
type Familiarity struct {
	// Whole is set if the content is plain text of which the model was shown all.
	Whole bool `json:"whole,omitzero"`
	// Made is set if the chat wrote all of the content.
	Made bool `json:"made,omitzero"`
	// Masked is set if the model may have been shown a mask in place of a secret.
	Masked bool `json:"masked,omitzero"`
}

// SeenFiles is what the model knows of the files that it has read and written.
type SeenFiles struct {
	// Paths lists each file once.
	Paths []string
	// Contents are keyed by their sums, so that they stay known when a file is moved or a change is undone.
	Contents map[string]Familiarity
}

// FilesSeen gathers the versions in a chat's results. What the latest reply has read does not count,
// since the model wrote that reply before it was shown any of its results.
func FilesSeen(entries []Entry) SeenFiles {
	seen := SeenFiles{Contents: map[string]Familiarity{}}
	listed := map[string]bool{}
	live := WithoutRewound(entries)
	latestReply := 0
	for i, entry := range live {
		if entry.Reply != nil {
			latestReply = i
		}
	}
	for i, entry := range live {
		if entry.Result == nil {
			continue
		}
		for _, version := range entry.Result.Versions {
			wasWritten := version.Made || version.From != ""
			if i > latestReply && !wasWritten {
				continue
			}
			seen.add(version, listed[version.Path])
			if !listed[version.Path] {
				listed[version.Path] = true
				seen.Paths = append(seen.Paths, version.Path)
			}
		}
	}
	return seen
}

func (s SeenFiles) add(version FileVersion, wasSeen bool) {
	gained := version.Familiarity
	if version.From != "" {
		before, isKnown := s.Contents[version.From]
		if wasSeen && !isKnown {
			// The edit went into someone else's change, which the model has still not seen.
			return
		}
		gained = before
	}
	known := s.Contents[version.Sum]
	s.Contents[version.Sum] = Familiarity{
		Whole:  known.Whole || gained.Whole,
		Made:   known.Made || gained.Made,
		Masked: known.Masked || gained.Masked,
	}
}
