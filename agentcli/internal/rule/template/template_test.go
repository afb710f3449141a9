package template

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/shared/message"
)

var update = flag.Bool("update", false, "write catalog.go again from app/catalog.json")

type catalog struct {
	Effects []struct {
		ID         string
		Conditions []string
	}
	Templates []message.Rule
}

func readCatalog(t *testing.T) catalog {
	t.Helper()
	data, err := os.ReadFile("../../../../app/catalog.json")
	if err != nil {
		t.Fatal(err)
	}
	var c catalog
	if err := json.Unmarshal(data, &c); err != nil {
		t.Fatal(err)
	}
	for i := range c.Templates {
		c.Templates[i].Enabled = true
	}
	return c
}

// literal writes a value as Go, without its zero fields.
func literal(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				parts = append(parts, v.Type().Field(i).Name+": "+literal(v.Field(i)))
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, literal(v.Index(i)))
		}
	default:
		return fmt.Sprintf("%#v", v.Interface())
	}
	if line := strings.Join(parts, ", "); len(line) < 80 {
		return fmt.Sprintf("%s{%s}", v.Type(), line)
	}
	return fmt.Sprintf("%s{\n%s,\n}", v.Type(), strings.Join(parts, ",\n"))
}

func generate(c catalog) ([]byte, error) {
	var ids []string
	var rules, conditions strings.Builder
	for _, rule := range c.Templates {
		ids = append(ids, rule.ID)
		fmt.Fprintf(&rules, "case %q:\nreturn %s, true\n", rule.ID, literal(reflect.ValueOf(rule)))
	}
	for _, effect := range c.Effects {
		if len(effect.Conditions) > 0 {
			fmt.Fprintf(&conditions, "case %q:\nreturn %#v\n", effect.ID, effect.Conditions)
		}
	}
	return format.Source(fmt.Appendf(nil, `// Code generated from app/catalog.json by go generate. DO NOT EDIT.

package template

import "github.com/agentconstitution/agent-constitution/shared/message"

// IDs lists the templates in the catalog's order.
func IDs() []string {
return %s
}

// Lookup returns the template with that id, enabled.
func Lookup(id string) (message.Rule, bool) {
switch id {
%s}
return message.Rule{}, false
}

// Conditions returns the JSON keys of the conditions that an effect can have.
func Conditions(effect string) []string {
switch effect {
%s}
return nil
}
`, literal(reflect.ValueOf(ids)), &rules, &conditions))
}

func TestTheGeneratedFileIsCurrent(t *testing.T) {
	want, err := generate(readCatalog(t))
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile("catalog.go", want, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile("catalog.go")
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("catalog.go is not what app/catalog.json gives (%v): run go generate here", err)
	}
}

func TestLookupGivesWhatTheAppSigns(t *testing.T) {
	for _, want := range readCatalog(t).Templates {
		if got, ok := Lookup(want.ID); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", want.ID, got, want)
		}
	}
	if _, ok := Lookup("no-such-template"); ok {
		t.Error("an unknown id was found")
	}
}
