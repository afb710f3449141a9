package stack

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Statement is one statement of an IAM policy.
type Statement struct {
	Effect    string `yaml:"Effect"`
	Actions   list   `yaml:"Action"`
	Resources list   `yaml:"Resource"`
}

// list is one string or several.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = list{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

func (f Function) allowances() (statements []Statement) {
	for _, policy := range f.Policies {
		statements = append(statements, policy.Statements...)
	}
	return slices.DeleteFunc(statements, func(s Statement) bool { return s.Effect != "Allow" })
}

// Actions returns every action that the function is allowed, sorted.
func (f Function) Actions() (actions []string) {
	for _, statement := range f.allowances() {
		actions = append(actions, statement.Actions...)
	}
	slices.Sort(actions)
	return actions
}

// Allows reports whether the function may take an action on a resource. It is
// stricter than IAM: an action must be spelt out, with no wildcard.
func (f Function) Allows(action, arn string) bool {
	covers := func(pattern string) bool {
		expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
		return regexp.MustCompile("^" + expression + "$").MatchString(arn)
	}
	return slices.ContainsFunc(f.allowances(), func(s Statement) bool {
		return slices.Contains(s.Actions, action) && slices.ContainsFunc(s.Resources, covers)
	})
}
