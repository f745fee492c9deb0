package av

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// locationSigns are byte strings that indicate a location, in data of any layout.
var locationSigns = [...]string{
	// EXIF's pointer to its GPS fields, in both byte orders and both types.
	"\x25\x88\x04\x00\x01\x00\x00\x00", "\x88\x25\x00\x04\x00\x00\x00\x01",
	"\x25\x88\x0d\x00\x01\x00\x00\x00", "\x88\x25\x00\x0d\x00\x00\x00\x01",
	// EXIF or XMP that a PNG keeps compressed.
	"Raw profile type ", "XML:com.adobe.xmp\x00\x01",
	// XMP, and the XML or text of cameras and field recorders.
	"GPSLat", "GpsLat", "GPSCoordinates", ":Location", "shotLocation", "photoshop:City",
	`"Latitude"`, "<LOCATION_", "Loc Position:",
	// NMEA sentences, and the captions of drones.
	"$GPRMC", "$GNRMC", "$GPGGA", "$GNGGA", "GPS(", "GPS (", "[latitude",
	// The tags of an MP4 index that an editor has left behind.
	"\xa9xyz", "loci\x00\x00\x00\x00", "quicktime.location",
	// GoPro, Canon, Novatek's dashboard cameras, Garmin and Insta360.
	"GPS5", "GPS9", "CMT4", "freeGPS", "\x9b\x63\x0f\x8d\x63\x74\x40\xec", "8db42d694ccc418790edff439fe026bf",
}

var (
	locationName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[^l])location|gps|latitude|longitude|coordinates|^geo|xyz$`)
	})
	// iso6709 matches coordinates as phones write them: +48.8584+002.2945/.
	iso6709 = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[+-]\d{1,6}\.\d+[+-]\d{1,7}\.\d+`)
	})
)

// hasLocation reports whether a tag's value, a picture or a maker's own data reveals a location.
func hasLocation(data []byte) bool {
	const longestValue = 1 << 10
	return slices.ContainsFunc(locationSigns[:], func(sign string) bool { return bytes.Contains(data, []byte(sign)) }) ||
		len(data) <= longestValue && iso6709().Match(narrow(data))
}

// namesLocation reports whether a tag of this name holds a location.
func namesLocation(name []byte) bool {
	const longestName = 256
	return len(name) <= longestName && locationName().Match(narrow(name))
}

// narrow removes zero bytes, which turns ASCII characters in UTF-16 into plain ASCII.
func narrow(text []byte) []byte { return bytes.ReplaceAll(text, []byte{0}, nil) }
