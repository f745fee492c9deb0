package ledger

import (
	"encoding/json"
	"fmt"
)

// decode reads a record of any format version up to the present one.
func decode(data []byte, into record) error {
	if err := json.Unmarshal(data, into); err != nil {
		return err
	}
	version := into.head().Version
	if version < 1 || version > FormatVersion {
		return fmt.Errorf("its format is version %d, and this release reads up to version %d", version, FormatVersion)
	}
	if b, ok := into.(*Bundle); ok && version == 1 {
		return b.fromVersion1(data)
	}
	return nil
}

// fromVersion1 keeps the name of the bundle's one copy at Gemini, so that a purge deletes it.
// No task uses that copy, since it may still contain the recording's location.
func (b *Bundle) fromVersion1(data []byte) error {
	var old struct {
		Copy *Copy `json:"copy"`
	}
	err := json.Unmarshal(data, &old)
	if old.Copy != nil {
		b.Copies = []Copy{*old.Copy}
	}
	return err
}
