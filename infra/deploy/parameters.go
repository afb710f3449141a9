package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ownersParameters checks Name=value arguments against the template, since SAM
// drops a misspelt name in silence.
func ownersParameters(template string, args []string) (map[string]string, error) {
	text, err := os.ReadFile(template)
	if err != nil {
		return nil, fmt.Errorf("%w; run this from the checkout's top folder", err)
	}
	var doc struct {
		Parameters map[string]yaml.Node `yaml:"Parameters"`
	}
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, fmt.Errorf("%s: %w", template, err)
	}
	for _, ours := range []string{
		"RelayKeyHash", "VapidPrivateKey", "VapidPublicKey", "Apns", "LowConcurrency", "Gateway",
	} {
		delete(doc.Parameters, ours)
	}

	parameters := map[string]string{}
	for _, arg := range args {
		name, value, assigns := strings.Cut(arg, "=")
		if _, known := doc.Parameters[name]; !known || !assigns {
			return nil, fmt.Errorf("%q is not a setting; write Name=value, with one of: %s",
				name, strings.Join(slices.Sorted(maps.Keys(doc.Parameters)), ", "))
		}
		// These would end the value early in SAM's parser, and no setting needs them.
		isUnsafe := func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"'\,`, c) }
		if strings.ContainsFunc(value, isUnsafe) {
			return nil, fmt.Errorf("write the value of %s in plain ASCII, with no space, comma, quote or backslash",
				name)
		}
		parameters[name] = value
	}
	return parameters, nil
}
