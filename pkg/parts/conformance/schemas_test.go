package conformance

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
)

// schemaSource says where a provider's request schema is, and how it is written.
type schemaSource struct {
	file, root string
	// shapes is the path to the named types, and convert makes one a JSON Schema.
	shapes  []string
	convert func(shape object) object
}

func schemaSources() map[string]schemaSource {
	components := []string{"components", "schemas"}
	return map[string]schemaSource{
		"anthropic":        {"anthropic-openapi.json", "CreateMessageParams", components, fromOpenAPI},
		"openai-responses": {"openai-openapi.json", "CreateResponse", components, fromOpenAPI},
		"openai-chat":      {"openai-openapi.json", "CreateChatCompletionRequest", components, fromOpenAPI},
		"openrouter":       {"openrouter-openapi.yaml", "ChatRequest", components, fromOpenAPI},
		"ollama":           {"ollama-openapi.yaml", "ChatRequest", components, fromOpenAPI},
		"gemini":           {"gemini-v1beta-openapi-unofficial.json", "GenerateContentRequest", components, fromOpenAPI},
		"bedrock":          {"bedrock-runtime-service-2.json", "ConverseRequest", []string{"shapes"}, fromBotocore},
		"vertex":           {"vertex-aiplatform-v1-discovery.json", "GoogleCloudAiplatformV1GenerateContentRequest", []string{"schemas"}, fromDiscovery},
	}
}

// loadSchemas compiles every provider's schema, or returns nil if ATTACHE_SCHEMAS
// does not say where they are.
func loadSchemas(t *testing.T) map[string]*jsonschema.Schema {
	dir := os.Getenv("ATTACHE_SCHEMAS")
	if dir == "" {
		return nil
	}
	schemas := map[string]*jsonschema.Schema{}
	for name, source := range schemaSources() {
		shapes := get[object](readDocument(t, filepath.Join(dir, source.file)), source.shapes...)
		root := object{"$ref": source.root}
		definitions := object{}
		link(root, definitions, func(name string) object { return source.convert(get[object](shapes, name)) })
		root["$defs"] = definitions

		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(jsonschema.SchemeURLLoader{}) // Nothing is fetched.
		err := compiler.AddResource("urn:request", root)
		if err == nil {
			schemas[name], err = compiler.Compile("urn:request")
		}
		if err != nil {
			t.Fatalf("%s: %v", source.file, err)
		}
	}
	return schemas
}

func readDocument(t *testing.T, name string) any {
	data, err := os.ReadFile(name)
	if err == nil && strings.HasSuffix(name, ".yaml") {
		var document any
		if err = yaml.Unmarshal(data, &document); err == nil {
			data, err = json.Marshal(document)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return decode(data)
}

// walk visits every object in a value, parents first.
func walk(value any, visit func(object)) {
	switch v := value.(type) {
	case object:
		visit(v)
		for _, child := range v {
			walk(child, visit)
		}
	case array:
		for _, child := range v {
			walk(child, visit)
		}
	}
}

// link points references into definitions, and gathers there all that they reach.
func link(schema, definitions object, lookUp func(name string) object) {
	walk(schema, func(o object) {
		ref, isRef := o["$ref"].(string)
		if !isRef {
			return
		}
		name := path.Base(ref)
		o["$ref"] = "#/$defs/" + name
		if definitions[name] == nil {
			definitions[name] = lookUp(name)
			link(definitions[name].(object), definitions, lookUp)
		}
	})
}

func fromOpenAPI(shape object) object {
	walk(shape, func(o object) {
		// The published alternatives overlap: OpenAI's own examples match two.
		if choices, found := o["oneOf"].(array); found {
			o["anyOf"] = choices
			delete(o, "oneOf")
		}
		if pattern, found := o["pattern"].(string); found {
			o["pattern"] = regexp.MustCompile(`\\u(\w{4})`).ReplaceAllString(pattern, `\x{$1}`)
		}
		// These are from other drafts, and bear on no part.
		for _, key := range []string{"exclusiveMinimum", "$recursiveAnchor", "$recursiveRef"} {
			delete(o, key)
		}
	})
	return shape
}

func fromDiscovery(shape object) object {
	delete(shape, "id")
	walk(shape, func(o object) {
		if o["type"] == "any" {
			delete(o, "type")
		}
		if o["type"] == "object" && o["properties"] != nil {
			o["additionalProperties"] = false
		}
	})
	return shape
}

func fromBotocore(shape object) object {
	ref := func(member any) object { return object{"$ref": get[string](member, "shape")} }
	switch typ := get[string](shape, "type"); {
	case typ == "structure" && !get[bool](shape, "document"):
		properties := object{}
		for name, member := range get[object](shape, "members") {
			properties[name] = ref(member)
		}
		schema := with(object{"type": "object", "properties": properties, "additionalProperties": false}, "required", shape["required"])
		if get[bool](shape, "union") {
			schema["minProperties"], schema["maxProperties"] = 1, 1
		}
		return schema
	case typ == "list":
		return with(object{"type": "array", "items": ref(shape["member"])}, "minItems", shape["min"])
	case slices.Contains([]string{"string", "blob"}, typ):
		schema := with(object{"type": "string"}, "enum", shape["enum"])
		return with(with(schema, "minLength", shape["min"]), "maxLength", shape["max"])
	}
	return object{}
}
