//go:build !linux || !(amd64 || arm64)

package engine

func (confinement) restrict() {}

// Walls reports whether this system can block a program's access to the network, and to files.
func Walls() (network, files bool) { return false, false }
