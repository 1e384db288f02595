package process

// escape does nothing here: a process cannot leave its job.
func escape(string) {}
