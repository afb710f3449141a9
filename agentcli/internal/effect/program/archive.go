package program

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// archive handles the programs that pack and unpack files.
func (c *call) archive() {
	args := c.Args
	if c.Is("tar bsdtar gnutar") && len(args) > 0 && !args[0].IsFlag() { // tar czf
		args = append(word.List{args[0].Prepend("-")}, args[1:]...)
	}
	switch c.Name {
	case "zip":
		files, excluded := args, word.List(nil)
		if i := args.Index("-x|--exclude"); i >= 0 {
			files, excluded = args[:i], args[i+1:]
		}
		operands := argv.Parse(files, "-P -b -n -t").Operands
		c.pack(operands.At(0), operands.From(1), excluded)
	case "7z", "7za":
		if operands := argv.Parse(args, "").Operands; operands.At(0).In("a u") {
			c.pack(operands.At(1), operands.From(2), nil)
		}
	default:
		c.tar(argv.Parse(args, "-f -C -T -X -I --file --directory --exclude --exclude-from --files-from --transform"))
	}
	c.byTables()
}

func (c *call) tar(o argv.Options) {
	dir, file := word.Or(o.Value("-C --directory"), word.Of(".")), o.Value("-f --file")
	if o.Has("-c -r -u --create --append --update") {
		c.pack(file, o.Operands.Map(c.Scope.In(dir).Abs), o.Values("--exclude"))
		return
	}
	c.Reads(file)
	if o.Has("-x --extract --get") && !o.Has("-O --to-stdout") {
		c.Writes(dir)
		for _, member := range o.Operands {
			c.Writes(dir.Under(member))
		}
	}
}

func (c *call) pack(archive word.Word, files, excluded word.List) {
	c.Creates(archive)
	for _, file := range files {
		c.readsTree(file, excluded...)
	}
}
