package disk

import "fmt"

// Attributes are what a file carries besides its content, mode and dates. They can be stored with gob.
type Attributes struct {
	// Known is false in the zero value, which stands for attributes that were never read.
	Known bool
	// Owner and Group are the numbers that Linux and macOS use.
	Owner, Group int
	// Named holds the extended attributes, such as tags. On Windows it holds the alternate streams.
	Named map[string][]byte
	// AccessList is in the system's own form, and is empty if the file has none.
	AccessList []byte
	// Flags are the marks that a user can set on macOS and Windows, such as hidden.
	Flags uint32
}

// IsZero reports whether the attributes were never read. Applying those changes nothing.
func (a Attributes) IsZero() bool { return !a.Known }

// ReadAttributes returns the attributes of a file or folder, without following a link.
// A disk that cannot hold some kind of attribute has none of that kind, which is no error.
func ReadAttributes(path string) (Attributes, error) {
	attributes, err := readAttributes(path)
	if err != nil {
		return Attributes{}, err
	}
	attributes.Known = true
	return attributes, nil
}

// Apply gives the attributes to a file or folder, without following a link. It sets all that it
// can, and its error names the rest. Tags that the file has gained since are left on it.
//
// Set the mode and the dates afterwards: tags need a file that may be written, a new owner
// clears the set-id bits, and on Windows a stream changes the date.
func (a Attributes) Apply(path string) error {
	if a.IsZero() {
		return nil
	}
	return a.apply(path)
}

// attributeErrors collects the attributes that could not be set.
type attributeErrors []error

func (e *attributeErrors) add(what string, err error) {
	if err != nil {
		*e = append(*e, fmt.Errorf("%s could not be kept: %w", what, err))
	}
}

// NeedsWriteInPlace reports whether a new file under this name would lose something that [Attributes.Apply]
// cannot give it: the file's other names, or an owner or group that is not this user's to give.
// A hard link does not keep the old content of such a file when it is written.
func NeedsWriteInPlace(path string) bool {
	stat, err := Lstat(path)
	if err != nil || !IsFile(stat.Mode) {
		return false
	}
	return stat.Links > 1 || hasForeignOwner(path)
}
