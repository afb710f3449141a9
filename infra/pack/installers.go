package main

import (
	"bytes"
	"embed"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var templates embed.FS

// release is what the installers are told.
type release struct {
	Version string
	// URL is the folder in which the archives will be published.
	URL      string
	Archives []build
}

// build is the archive for one platform.
type build struct{ Name, OS, Arch, Sum string }

// add notes an archive, unless it is for no platform.
func (r *release) add(name, sum string) {
	_, platform, _ := strings.Cut(name, "_"+r.Version+"_")
	if system, arch, ok := strings.Cut(platform, "_"); ok {
		r.Archives = append(r.Archives, build{name, system, arch, sum})
	}
}

// Number is the version as Homebrew writes it.
func (r *release) Number() string { return strings.TrimPrefix(r.Version, "v") }

// BySystem groups the archives by operating system.
func (r *release) BySystem() map[string][]build {
	groups := map[string][]build{}
	for _, b := range r.Archives {
		groups[b.OS] = append(groups[b.OS], b)
	}
	return groups
}

// installer returns install.sh or the Homebrew formula, each of which holds the archives' checksums.
func (r *release) installer(name string) ([]byte, error) {
	text, err := template.ParseFS(templates, name+".tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = text.Execute(&out, r)
	return out.Bytes(), err
}
