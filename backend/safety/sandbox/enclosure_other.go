//go:build !linux

package sandbox

// wrapper returns the arguments that go before the program, and the temp folder as the program is to know it.
func (e enclosureJob) wrapper(Kind) (args []string, temp string, _ error) {
	return e.seatbeltArgs(), e.Temp, nil
}
