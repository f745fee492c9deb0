// Package rare words the refusal of an image that is sound, but stored in a
// way that no decoder here reads.
package rare

import "github.com/attache/attache/pkg/media"

// Variant refuses an image in the named format for the feature that it uses.
func Variant(format, feature string) error {
	return media.Refuse(media.UnsupportedEncoding,
		"this %s image uses %s, which cannot be read here; save it as an ordinary JPEG or PNG", format, feature)
}
