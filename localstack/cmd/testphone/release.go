package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func releaseCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:   "release FILE",
		Short: "Answer one vault request with the fields in a JSON object, and print the request",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			fields, err := readFields(args[0])
			if err != nil {
				return err
			}
			p, err := phone.Open(*dir)
			if err != nil {
				return err
			}
			request, err := p.NextVaultRequest(cmd.Context())
			if err != nil {
				return err
			}
			fmt.Printf("%s\n", request.Data)
			return p.Release(cmd.Context(), request, fields)
		},
	}
}

// readFields takes a number as it is written, and leaves out an empty field as the app does.
func readFields(path string) (message.VaultFields, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &object) != nil {
		return nil, fmt.Errorf(`%s must be one JSON object in UTF-8, such as {"number": "4242424242424242"}`, path)
	}
	fields := message.VaultFields{}
	for label, raw := range object {
		var value string
		if json.Unmarshal(raw, &value) != nil && json.Unmarshal(raw, (*json.Number)(&value)) != nil {
			return nil, fmt.Errorf("%s: the field %.80q must be text or a number", path, label)
		}
		name := message.VaultFieldName(label)
		if _, taken := fields[name]; taken {
			return nil, fmt.Errorf("%s: two fields are named %.80q", path, name)
		}
		if value != "" {
			fields[name] = value
		}
	}
	if err := fields.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return fields, nil
}
