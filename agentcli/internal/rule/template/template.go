// Package template holds the app's ready-made rules, and the conditions that each
// effect can have. catalog.go is made from app/catalog.json, so that agentcli
// neither imports the app nor parses JSON when it starts.
package template

//go:generate go test -run TestTheGeneratedFileIsCurrent -update
