package shell

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A Stream is what flows through a pipe or into a file. The zero value is
// nothing at all.
type Stream struct {
	Text word.Word
	// Files names the local files that it was made from.
	Files word.List
	// Whole is set when it is exactly Files[0], which is read only if needed.
	Whole bool
	// Redirected is set when it comes from a redirection and not from a pipe.
	Redirected bool
	// Composed is set when it is made up or fetched, and so is not local data.
	Composed bool
	// Typed is set when the agent can type it later, with no hook.
	Typed bool
	// Lists holds globs for the files whose names it is, as find prints them.
	Lists word.List
	// Hint is a sample of unknown text: the template that awk or sed fills in.
	Hint word.Word
}

// Unknown reports whether nothing is known of the text.
func (in Stream) Unknown() bool { return in.Text == word.Unknown() }

// Local reports whether the stream carries the contents of local files.
func (in Stream) Local() bool { return len(in.Files) > 0 || in.Text.HasFileData() }

// Private reports whether sending the stream away is an upload: it is made of
// local files, or is what some program here prints.
func (in Stream) Private() bool { return in.Local() || in.Unknown() && !in.Composed }

// Repeated is the output of a command that runs for each of many files.
func (in Stream) Repeated() Stream {
	if !in.Unknown() {
		in.Hint = in.Text
	}
	in.Text, in.Whole = word.Unknown(), false
	return in
}

func (in Stream) doubted() Stream {
	if !in.Text.Empty() && in.Text.Known() {
		in.Text = in.Text.Doubt()
	}
	return in
}

// maxStream bounds the output that is kept, so that joining it stays cheap.
const maxStream = 16 << 10

// Then returns the stream followed by another.
func (in Stream) Then(next Stream) Stream {
	switch {
	case in.Text.Empty():
		return next
	case next.Text.Empty() || in.Unknown() && next.Unknown():
		return in
	}
	joined := Stream{Text: word.Unknown(), Files: in.Files}
	if len(in.Files) < MaxUnrolled {
		joined.Files = slices.Concat(in.Files, next.Files)
	}
	if in.Text.Len()+next.Text.Len() <= maxStream {
		joined.Text = word.Concat(in.Text, next.Text)
	}
	return joined
}
