package sandbox

import "gander/backend/platform/process"

// kinds lists this system's kinds of sandbox, the best first.
func kinds() []Kind { return []Kind{Bubblewrap, Landlock} }

func (j job) start(kind Kind) (*process.Tree, error) {
	if kind == Bubblewrap {
		return j.startBubblewrap()
	}
	return j.startLandlock()
}

// privatePlaces hold people's files, removable media, and the sockets of the desktop.
func privatePlaces() []string {
	return []string{
		"/home",
		"/root",
		"/var/home",
		"/var/mail",
		"/media",
		"/mnt",
		"/run",
		"/var/run",
		"/tmp",
		"/var/tmp",
	}
}
