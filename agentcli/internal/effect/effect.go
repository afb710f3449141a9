// Package effect is the classifier's vocabulary: the kinds of action that a rule
// can restrict, the [Report] of what one tool call would do, and the [Env]
// through which all knowledge of the machine comes in. Package shell below it
// is the interpreter, and package program knows what each program does.
package effect

import "slices"

// An Effect is a kind of action that a rule can restrict.
type Effect string

// The effects. docs/effects.md says what each one covers.
const (
	Delete     Effect = "delete"
	GitPush    Effect = "git-push"
	Deploy     Effect = "deploy"
	Upload     Effect = "upload"
	Email      Effect = "email"
	Message    Effect = "message"
	Post       Effect = "post"
	Purchase   Effect = "purchase"
	CardNumber Effect = "card-number"
	Home       Effect = "home"
	Opaque     Effect = "opaque"
	Tamper     Effect = "tamper"
	ForcePush  Effect = "force-push"
	Install    Effect = "install"
	Admin      Effect = "admin"
	Remote     Effect = "remote"
	Database   Effect = "database"
	Access     Effect = "access"
	// Read and Write happen on most calls, so a [Report] keeps them apart.
	Read  Effect = "read"
	Write Effect = "write"
)

// All returns every effect but [Read] and [Write], in the order in which reports list them.
func All() []Effect {
	return []Effect{
		Delete, GitPush, ForcePush, Deploy, Upload, Email, Message, Post, Purchase, CardNumber, Home,
		Install, Admin, Remote, Database, Access, Opaque, Tamper,
	}
}

// A TargetKind says how to read a [Target]'s value.
type TargetKind string

// The kinds of target.
const (
	Path      TargetKind = "path"
	Branch    TargetKind = "branch"
	Recipient TargetKind = "recipient"
	Host      TargetKind = "host"
	Other     TargetKind = "other"
)

// A Target is what an effect acts on.
type Target struct {
	Kind TargetKind `json:"kind"`
	// Value is absolute for a known path. It keeps ".." so that links can be
	// resolved first, and may hold a glob, in which "**" is any depth.
	Value string `json:"value"`
	// Known is false when the real target could be something else. Nothing
	// may be allowed on the strength of such a value.
	Known bool `json:"known"`
}

// A Finding is one effect of one step of a call.
type Finding struct {
	Effect Effect `json:"effect"`
	// Summary says it in plain words: "deletes photos/".
	Summary string `json:"summary"`
	// Targets is empty when the call does not name any.
	Targets []Target `json:"targets,omitempty"`
	// Dir is the absolute directory that the step runs in, or "" if that is
	// not known or not on this machine.
	Dir string `json:"dir,omitempty"`
	// Plain marks a push that only adds commits to branches: no force,
	// deletion, mirror, tags or --all.
	Plain bool `json:"plain,omitempty"`
	// Main marks a push to main, master or a remote's HEAD.
	Main bool `json:"main,omitempty"`
	// Search, on a read, says that the targets are folders, and which of their files the tool prints.
	Search *Search `json:"-"`
	// Keeps marks a deletion that loses no work, as by rmdir or by a git command that refuses to.
	Keeps bool `json:"keeps,omitempty"`
	// Fresh marks a write that fills the file from nothing but the call's own text, or
	// a command's output. A copy, a move, a link and an edit are not fresh.
	Fresh bool `json:"fresh,omitempty"`
	// Gone marks a write that deletes the file, or moves it away.
	Gone bool `json:"gone,omitempty"`
	// Reply marks a post that comments on or reviews an existing issue or pull request.
	// Its Repository is "host/owner/name" in lower case, or "" if that is not certain.
	Reply      bool   `json:"reply,omitempty"`
	Repository string `json:"repository,omitempty"`
}

// A Search is a tool's walk over a folder.
type Search struct {
	// Reaches reports whether the tool would show the lines of a file, or stage it, whose
	// absolute path passes restricted. It looks at the disk, within a bound: sure is false past it.
	Reaches func(restricted func(path string) bool) (file string, sure bool)
}

// A Report is everything found in one call.
type Report struct {
	Findings []Finding
	// Accesses are the findings of [Read] and [Write].
	Accesses []Finding
	// Scripts is a hex SHA-256 over the names and contents of the local
	// scripts that were read, or "" if there were none. An approval that
	// includes it does not outlive an edit of those scripts.
	Scripts string

	runs []run
}

// Effects returns the distinct effects found, in the order of [All]. It is
// never nil.
func (r Report) Effects() []Effect {
	return slices.DeleteFunc(All(), func(e Effect) bool { return !r.Has(e) })
}

// Has reports whether e was found.
func (r Report) Has(e Effect) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Effect == e })
}

// Describe says in a few words what an effect does: "sends mail".
func Describe(e Effect) string {
	switch e {
	case Delete:
		return "deletes data"
	case GitPush:
		return "changes a remote repository"
	case Deploy:
		return "releases or deploys"
	case Upload:
		return "sends files to another machine"
	case Email:
		return "sends mail"
	case Message:
		return "sends a message"
	case Post:
		return "publishes or comments"
	case Purchase:
		return "spends money"
	case CardNumber:
		return "sends a card number"
	case Home:
		return "works a device"
	case ForcePush:
		return "rewrites or deletes a remote's branch"
	case Install:
		return "installs a package"
	case Admin:
		return "changes the system"
	case Remote:
		return "runs a command on another machine"
	case Database:
		return "changes a database"
	case Access:
		return "changes who has access"
	case Read:
		return "reads a file"
	case Write:
		return "changes a file"
	case Tamper:
		return "changes the agent's safeguards"
	}
	return "hides what will run"
}
