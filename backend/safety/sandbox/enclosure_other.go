//go:build !linux

package sandbox

// wrapper returns the words that go before the program, and the temp folder as the program is to know it.
func (e enclosing) wrapper(Kind) (words []string, temp string, _ error) {
	return e.seatbeltArgs(), e.Temp, nil
}
