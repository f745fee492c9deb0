//go:build aws

package stacktest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/internal/cloud/cloudtest"
)

// template is a synthesized CloudFormation template.
type template struct {
	Resources map[string]struct {
		Type       string
		Properties any
	}
	// values holds what each Ref ("Id") and Fn::GetAtt ("Id.Arn") stands for.
	values map[string]string
}

func readTemplate(t testing.TB, path, stackID string) *template {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v (make synth writes it)", err)
	}
	tpl := &template{values: map[string]string{
		"AWS::Partition": "aws",
		"AWS::Region":    cloudtest.Region,
		"AWS::AccountId": cloudtest.Account,
		"AWS::StackName": "Attache",
		"AWS::StackId":   arn("cloudformation", "stack/Attache/"+stackID),
	}}
	if err := json.Unmarshal(text, tpl); err != nil {
		t.Fatal(err)
	}
	return tpl
}

func arn(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, cloudtest.Region, cloudtest.Account, resource)
}

// resources decodes the properties of each resource of a type, by logical id.
func resources[T any](t testing.TB, tpl *template, resourceType string) map[string]T {
	found := map[string]T{}
	for id, resource := range tpl.Resources {
		if resource.Type != resourceType {
			continue
		}
		var properties T
		text, _ := json.Marshal(tpl.resolve(resource.Properties))
		if err := json.Unmarshal(text, &properties); err != nil {
			t.Fatalf("%s: %v", id, err)
		}
		found[id] = properties
	}
	return found
}

// only is the one resource of a type.
func only[T any](t testing.TB, tpl *template, resourceType string) (string, T) {
	found := resources[T](t, tpl, resourceType)
	if len(found) != 1 {
		t.Fatalf("the template has %d of %s", len(found), resourceType)
	}
	id := slices.Collect(maps.Keys(found))[0]
	return id, found[id]
}

// resolve evaluates the intrinsic functions that the CDK writes.
func (tpl *template) resolve(node any) any {
	switch node := node.(type) {
	case []any:
		list := make([]any, len(node))
		for i, element := range node {
			list[i] = tpl.resolve(element)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for name, member := range node {
			if object[name] = tpl.resolve(member); name == "Ref" || strings.HasPrefix(name, "Fn::") {
				return tpl.evaluate(name, object[name])
			}
		}
		return object
	}
	return node
}

func (tpl *template) evaluate(function string, argument any) any {
	args, _ := argument.([]any)
	switch function {
	case "Ref":
		return tpl.value(argument.(string))
	case "Fn::GetAtt":
		return tpl.value(args[0].(string) + "." + args[1].(string))
	case "Fn::Sub":
		return os.Expand(argument.(string), tpl.value)
	case "Fn::Select":
		return args[1].([]string)[int(args[0].(float64))]
	case "Fn::Split":
		return strings.Split(args[1].(string), args[0].(string))
	case "Fn::Join":
		var parts []string
		for _, part := range args[1].([]any) {
			parts = append(parts, part.(string))
		}
		return strings.Join(parts, args[0].(string))
	}
	panic("the template uses " + function)
}

// value lets a resource that no server holds go by its logical id.
func (tpl *template) value(reference string) string {
	return cmp.Or(tpl.values[reference], reference)
}

// oneOrMany is a member of an IAM statement, which may be a string or a list.
type oneOrMany []string

func (list *oneOrMany) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]string)(list))
}
