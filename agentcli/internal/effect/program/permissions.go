package program

import (
	"slices"
	"strconv"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// permissions handles chmod and its kin.
func (c *call) permissions() {
	o := argv.Parse(c.Args, "--reference --from")
	mode, files := o.Operands.At(0), o.Operands
	if c.Is("chmod chown chgrp") && len(files) > 1 && !c.Args.Has("-x|-w|-r|-rw*|-wx|--reference*") {
		files = files[1:]
	}
	for _, file := range files {
		c.Alters(file)
	}
	if c.Name == "chmod" && opensUp(mode) || c.Name == "setfacl" && o.Has("-m -x -b --modify --set --remove") {
		c.Found(grants, "changes who may use "+files.Brief(), c.PathTargets(files...)...)
	}
	if c.Name == "chown" && mode.Like("root|root:*|0:*") {
		c.Found(administers, "gives "+files.Brief()+" to root", c.PathTargets(files...)...)
	}
}

// opensUp reports whether a mode lets everyone write, or runs a file as its owner.
func opensUp(mode word.Word) bool {
	if bits, err := strconv.ParseUint(mode.String(), 8, 16); err == nil {
		return bits&0o4002 != 0
	}
	return slices.ContainsFunc(mode.Split(","), func(clause word.Word) bool {
		return clause.Like("*o+*w*|*a+*w*|*o=*w*|*a=*w*|u+*s*|+*s*")
	})
}
