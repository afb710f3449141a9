// Package stack reads template.yaml as CloudFormation would deploy it with given
// parameters, so that tests take routes, settings and policies from the template
// itself. It knows only the intrinsic functions that the template uses.
package stack

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The stack's name, and where moto puts everything.
const (
	Name    = "agent-constitution"
	Region  = "us-east-1"
	Account = "123456789012"
)

// ARN returns the ARN of a resource in the stack's account and region.
func ARN(service, resource string) string {
	return strings.Join([]string{"arn:aws", service, Region, Account, resource}, ":")
}

// Stack is a template with its parameters applied.
type Stack struct {
	API   API
	Table Table
	// Functions are keyed by their folder in functions/.
	Functions map[string]Function
	// Types has the type of every resource whose condition holds.
	Types []string
}

// API is the REST API.
type API struct {
	StageName        string                     `yaml:"StageName"`
	BinaryMediaTypes []string                   `yaml:"BinaryMediaTypes"`
	GatewayResponses map[string]GatewayResponse `yaml:"GatewayResponses"`
}

// GatewayResponse is an error that the gateway itself gives.
type GatewayResponse struct {
	StatusCode int                          `yaml:"StatusCode"`
	Parameters map[string]map[string]string `yaml:"ResponseParameters"`
	Templates  map[string]string            `yaml:"ResponseTemplates"`
}

// Table holds the table's properties under CloudFormation's names, which are
// also those of DynamoDB's CreateTable.
type Table map[string]any

// Function is one Lambda, with the template's Globals applied.
type Function struct {
	CodeURI     string `yaml:"CodeUri"`
	Timeout     int    `yaml:"Timeout"`
	MemorySize  int    `yaml:"MemorySize"`
	Environment struct {
		Variables map[string]string `yaml:"Variables"`
	} `yaml:"Environment"`
	Logging  map[string]string `yaml:"LoggingConfig"`
	Policies []struct {
		Statements []Statement `yaml:"Statement"`
	} `yaml:"Policies"`
	Events map[string]struct {
		Route Route `yaml:"Properties"`
	} `yaml:"Events"`
}

// Route is a method on one of the API's resources.
type Route struct {
	Method string `yaml:"Method"`
	Path   string `yaml:"Path"`
}

// Load reads a template. Ref of a resource gives its logical id, so the table is named Table.
func Load(file string, parameters map[string]string) (*Stack, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var doc struct {
		Parameters map[string]parameter `yaml:"Parameters"`
		Conditions map[string]yaml.Node `yaml:"Conditions"`
		Globals    map[string]yaml.Node `yaml:"Globals"`
		Resources  map[string]struct {
			Type       string    `yaml:"Type"`
			Condition  string    `yaml:"Condition"`
			Properties yaml.Node `yaml:"Properties"`
		} `yaml:"Resources"`
	}
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	r := newResolver(doc.Conditions, slices.Collect(maps.Keys(doc.Resources)))
	r.bind(doc.Parameters, parameters)

	s := &Stack{Functions: map[string]Function{}}
	for _, resource := range doc.Resources {
		if resource.Condition != "" && !r.holds(resource.Condition) {
			continue
		}
		s.Types = append(s.Types, resource.Type)
		switch resource.Type {
		case "AWS::Serverless::Api":
			r.decode(resource.Properties, &s.API)
		case "AWS::DynamoDB::Table":
			r.decode(resource.Properties, &s.Table)
		case "AWS::Serverless::Function":
			var f Function
			r.decode(doc.Globals["Function"], &f)
			r.decode(resource.Properties, &f)
			s.Functions[strings.TrimSuffix(path.Base(f.CodeURI), ".zip")] = f
		}
	}
	return s, r.err
}
