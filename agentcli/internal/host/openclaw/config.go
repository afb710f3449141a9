package openclaw

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

const (
	includeKey = "$include"
	// maxIncludeDepth is OpenClaw's own limit, and maxIncludes ours.
	maxIncludeDepth = 10
	maxIncludes     = 500
)

// config is OpenClaw's configuration as OpenClaw sees it, with its includes merged in.
type config struct {
	json5.Value
	// files lists the main file, and then those that can bear on plugins.
	files []string

	read  func(path string) ([]byte, error)
	count int
	err   error
}

func readConfig(path string) (config, error) { return loadConfig(path, plan.ReadFile) }

func loadConfig(path string, read func(string) ([]byte, error)) (config, error) {
	c := config{read: read}
	c.Value = c.load(path, nil, 0)
	return c, c.err
}

// load reads a file whose content belongs at those keys.
func (c *config) load(path string, at keys, depth int) json5.Value {
	if len(at) == 0 || at[0] == "plugins" {
		c.files = append(c.files, path)
	}
	c.count++
	text, err := c.read(path)
	var value json5.Value
	switch {
	case err != nil:
	case depth > maxIncludeDepth || c.count > maxIncludes:
		err = fmt.Errorf("%s goes more than %d deep, or names more than %d files",
			includeKey, maxIncludeDepth, maxIncludes)
	case depth > 0 && text == nil && !plan.Exists(path):
		err = fmt.Errorf("it is named by %s, and is missing", includeKey)
	default:
		value, err = plan.ParseJSON(text)
	}
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return c.expand(value, path, at, depth)
}

// expand merges an object's own keys over the files that it includes.
func (c *config) expand(v json5.Value, file string, at keys, depth int) json5.Value {
	if v.Kind != json5.Object || c.err != nil {
		return v
	}
	var included json5.Value
	for _, path := range includes(v, file) {
		if c.err == nil {
			included = merge(included, c.load(path, at, depth+1))
		}
	}
	own := json5.Value{Kind: json5.Object}
	for _, item := range v.Items {
		if item.Key != includeKey {
			own.Items = append(own.Items, keyed(item.Key, c.expand(item, file, at.then(item.Key), depth)))
		}
	}
	if included.Kind != json5.Missing && len(own.Items) == 0 {
		return included
	}
	return merge(included, own)
}

// includes returns the paths that an object in file includes.
func includes(v json5.Value, file string) (paths []string) {
	named := v.Get(includeKey)
	for _, name := range append([]json5.Value{named}, named.Items...) {
		if name.Kind == json5.String {
			paths = append(paths, host.From(filepath.Dir(file), name.Text))
		}
	}
	return paths
}

// merge joins lists and objects, and otherwise lets the later value win.
func merge(under, over json5.Value) json5.Value {
	if under.Kind != over.Kind {
		return over
	}
	later := over.Items
	over.Items = slices.Clone(under.Items)
	for _, item := range later {
		if over.Kind == json5.Object {
			item = keyed(item.Key, merge(under.Get(item.Key), item))
		}
		over.Items = append(over.Items, item) // Of two equal keys the last counts.
	}
	return over
}

func keyed(key string, v json5.Value) json5.Value {
	v.Key = key
	return v
}

// keys lead down through objects.
type keys []string

func (k keys) then(more ...string) keys { return slices.Concat(k, more) }

// editPlugins changes the "plugins" object, which is at those keys of the
// document and means now. If one included file is all of it, that file is the
// one edited: OpenClaw stops saving a section that has keys beside an include.
func editPlugins(p *plan.Plan, site host.Site, change func(doc *json5.Document, at keys, now json5.Value)) {
	whole, err := loadConfig(site.Config, p.Read)
	if err != nil {
		p.Fail(err)
		return
	}
	path, at := site.Config, keys{"plugins"}
	written, _ := plan.ReadJSON(path) // It was read above.
	if section := written.Get("plugins"); len(section.Items) == 1 && section.Get(includeKey).Kind == json5.String {
		path, at = includes(section, path)[0], nil
	}
	p.EditJSON(path, 0o600, func(doc *json5.Document) { change(doc, at, whole.Get("plugins")) })
}

// inGateway resolves a path in the configuration, so that it means the same whatever the working directory.
func inGateway(site host.Site, path string) string {
	if path == "" {
		return ""
	}
	return host.From(site.Dir, host.Expand(site.Home, path))
}
