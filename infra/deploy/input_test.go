package main

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzOwnersParameters(f *testing.F) {
	for _, seed := range []string{"DomainName=", "AlertEmail=me+aws@example.com", `PushRate=1" Apns="both`, "PushRate=1'\n", "RelayKeyHash=0", "PushRate"} {
		f.Add(seed)
	}
	quotable := regexp.MustCompile(`^\w+=[^\s"'\\,]*$`)
	f.Fuzz(func(t *testing.T, arg string) {
		parameters, err := ownersParameters("../../template.yaml", []string{arg})
		name, value, _ := strings.Cut(arg, "=")
		if err == nil && (!quotable.MatchString(arg) || name == "RelayKeyHash" || parameters[name] != value) {
			t.Fatalf("%q was taken as %v", arg, parameters)
		}
	})
}
