package shell

import "github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"

// Writes records that the call changes a file's contents.
func (c *Call) Writes(file word.Word) { c.checkChange(file, within) }

// Alters records that the call moves, deletes or locks a file or folder.
func (c *Call) Alters(file word.Word) { c.checkChange(file, ancestor) }

// Reads records that the call reads a file, or the files directly in a folder.
func (c *Call) Reads(file word.Word) { c.checkRead(file, parent) }

// ReadsTree records that the call reads a folder with all that is under it.
func (c *Call) ReadsTree(file word.Word) { c.checkRead(file, ancestor) }
