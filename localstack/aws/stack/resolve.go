package stack

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

type parameter struct {
	Default *string  `yaml:"Default"`
	Pattern string   `yaml:"AllowedPattern"`
	Allowed []string `yaml:"AllowedValues"`
}

func (p parameter) allows(value string) bool {
	matches, _ := regexp.MatchString("^(?:"+p.Pattern+")$", value)
	return (p.Pattern == "" || matches) && (p.Allowed == nil || slices.Contains(p.Allowed, value))
}

// resolver evaluates intrinsic functions, and gathers what it cannot evaluate in err.
type resolver struct {
	values     map[string]string
	conditions map[string]yaml.Node
	err        error
}

func newResolver(conditions map[string]yaml.Node, resources []string) *resolver {
	r := &resolver{conditions: conditions, values: map[string]string{
		"AWS::Partition": "aws", "AWS::Region": Region, "AWS::AccountId": Account, "AWS::StackName": Name,
		"Table.Arn": ARN("dynamodb", "table/Table"),
	}}
	for _, id := range resources {
		r.values[id] = id
	}
	return r
}

func (r *resolver) failf(format string, args ...any) {
	r.err = errors.Join(r.err, fmt.Errorf(format, args...))
}

func (r *resolver) bind(declared map[string]parameter, given map[string]string) {
	for name, p := range declared {
		if p.Default != nil {
			r.values[name] = *p.Default
		} else if given[name] == "" {
			r.failf("the parameter %s needs a value", name)
		}
	}
	for name, value := range given {
		if p, ok := declared[name]; !ok || !p.allows(value) {
			r.failf("the template does not take this value for %s", name)
		}
		r.values[name] = value
	}
}

func (r *resolver) lookUp(name string) string {
	value, ok := r.values[name]
	if !ok {
		r.failf("the template refers to %s, which has no value", name)
	}
	return value
}

func (r *resolver) holds(condition string) bool {
	node, ok := r.conditions[condition]
	if !ok {
		r.failf("the template has no condition %s", condition)
	}
	return r.resolve(&node).Value == "true"
}

func (r *resolver) decode(node yaml.Node, into any) {
	r.err = errors.Join(r.err, r.resolve(&node).Decode(into))
}

// resolve returns a copy of node with every intrinsic function evaluated.
func (r *resolver) resolve(node *yaml.Node) *yaml.Node {
	resolved := *node
	resolved.Content = nil
	var args []string
	for _, child := range node.Content {
		child = r.resolve(child)
		resolved.Content, args = append(resolved.Content, child), append(args, child.Value)
	}
	switch node.Tag {
	case "!Ref", "!GetAtt":
		return scalar(r.lookUp(node.Value))
	case "!Sub":
		return scalar(os.Expand(node.Value, r.lookUp))
	case "!Condition":
		return truth(r.holds(node.Value))
	case "!Equals":
		return truth(args[0] == args[1])
	case "!Not":
		return truth(args[0] != "true")
	case "!And":
		return truth(!slices.Contains(args, "false"))
	case "!Or":
		return truth(slices.Contains(args, "true"))
	case "!If":
		if r.holds(args[0]) {
			return resolved.Content[1]
		}
		return resolved.Content[2]
	}
	if !strings.HasPrefix(node.Tag, "!!") {
		r.failf("line %d: package stack cannot evaluate %s; add it", node.Line, node.Tag)
	}
	return &resolved
}

func scalar(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func truth(value bool) *yaml.Node { return scalar(strconv.FormatBool(value)) }
