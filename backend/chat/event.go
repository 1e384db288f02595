package chat

import "time"

// An Event tells clients of one change. Exactly one field after ChatID is set.
type Event struct {
	// Seq rises by one with each event. A client that finds a gap fetches a snapshot.
	Seq    int64  `json:"seq"`
	ChatID string `json:"chatId,omitzero"`

	Entry    *Entry    `json:"entry,omitzero"`
	Delta    *Delta    `json:"delta,omitzero"`
	Progress *Progress `json:"progress,omitzero"`
	Summary  *Summary  `json:"summary,omitzero"`
	Removed  bool      `json:"removed,omitzero"`
	Asked    *Request  `json:"asked,omitzero"`
	// Settled is the id of a request that waits no longer.
	Settled string          `json:"settled,omitzero"`
	Signal  Signal          `json:"signal,omitzero"`
	Ran     *ScheduleNotice `json:"ran,omitzero"`
}

// ScheduleNotice says that a schedule has run by itself, or is held up. Its event has no ChatID if it could not begin.
type ScheduleNotice struct {
	Heading Phrase `json:"heading"`
	Title   string `json:"title"`
}

// A Delta is a piece of a reply that is still arriving. Deltas are never stored.
type Delta struct {
	Text      string `json:"text,omitzero"`
	Reasoning string `json:"reasoning,omitzero"`
	// Summarising says that the model is making room, and not yet answering.
	Summarising bool `json:"summarising,omitzero"`
	// Wait voids the pieces so far: the request failed, and will be made again.
	Wait *Wait `json:"wait,omitzero"`
}

// A Wait is the pause before a request is made again.
type Wait struct {
	Problem Problem   `json:"problem"`
	Until   time.Time `json:"until"`
}

// Progress says that a call runs, and carries its latest output.
type Progress struct {
	CallID  string    `json:"callId"`
	Started time.Time `json:"started"`
	Output  string    `json:"output"`
	// Diff is what the call is about to change in the existing file at Place. It is never stored, since it quotes that
	// file.
	Place string `json:"-"`
	Diff  string `json:"-"`
}

// A Signal is an event that belongs to no chat.
type Signal string

const (
	SignalSettingsChanged   Signal = "settingsChanged"
	SignalExtensionsChanged Signal = "extensionsChanged"
	// SignalLibraryChanged is for recipes, schedules, skills, plugins and small apps.
	SignalLibraryChanged Signal = "libraryChanged"
	// SignalArrived says that the system has handed over a link or a file.
	SignalArrived Signal = "arrived"

	// SignalShowChat comes from a click on a notification, and has a ChatID.
	SignalShowChat Signal = "showChat"

	// The rest come from the native menu.
	SignalNewChat      Signal = "newChat"
	SignalOpenSettings Signal = "openSettings"
	SignalSearch       Signal = "search"
	SignalFind         Signal = "find"
	SignalStop         Signal = "stop"
	SignalNextChat     Signal = "nextChat"
	SignalPreviousChat Signal = "previousChat"
)

// A View is a snapshot of one chat. It reflects that chat's events up to Seq.
type View struct {
	Seq     int64   `json:"seq"`
	Summary Summary `json:"summary"`
	Entries []Entry `json:"entries"`
	// Draft is the deltas since the last reply, joined.
	Draft   Delta      `json:"draft"`
	Running []Progress `json:"running"`
}
