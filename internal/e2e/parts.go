package e2e

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/wire"
)

// Content is what an item's parts hold, whatever their format.
type Content struct {
	Text  string
	Media [][]byte
}

// Open takes an item's parts apart.
func Open(t testing.TB, item wire.Item) Content {
	t.Helper()
	var content Content
	for _, part := range item.Parts {
		var value any
		if err := json.Unmarshal(part, &value); err != nil {
			t.Fatal(err)
		}
		content.collect(t, "", value)
	}
	return content
}

func (c *Content) collect(t testing.TB, field string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			c.collect(t, name, inner)
		}
	case []any:
		for _, inner := range value {
			c.collect(t, field, inner)
		}
	case string:
		switch field {
		case "text", "content":
			c.Text += value + "\n"
		case "data", "bytes", "images", "url", "image_url", "file_data":
			data, err := base64.StdEncoding.DecodeString(value[strings.IndexByte(value, ',')+1:])
			if err != nil {
				t.Fatalf("%s: %v", field, err)
			}
			c.Media = append(c.Media, data)
		}
	}
}
