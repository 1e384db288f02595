// Package reading holds what all readers of files share: what to read, what was read, the limits and the errors.
package reading
