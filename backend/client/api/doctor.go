package api

import (
	"gander/backend/host"
	"gander/backend/host/doctor"
)

// Doctor checks this computer.
type Doctor struct{ host *host.Host }

// Start begins a check, unless one is under way, and returns how far it is.
func (d Doctor) Start() doctor.State {
	d.host.Doctor.Start()
	return d.State()
}

// Stop ends the check.
func (d Doctor) Stop() { d.host.Doctor.Stop() }

// State returns how far the check is, or else the latest result.
func (d Doctor) State() doctor.State { return d.host.Doctor.State() }
