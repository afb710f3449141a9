package toolcall

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// A naming gives an effect to the tools, such as MCP servers', whose name has
// one of the verbs and, if there are any, one of the nouns. A noun may be in
// the server's name. The first line that fits is used.
type naming struct {
	verbs, nouns string
	effect       effect.Effect
}

const (
	mailNouns   = "mail email emails gmail outlook smtp resend sendgrid mailgun postmark"
	socialNouns = "tweet twitter x bluesky bsky mastodon linkedin reddit facebook instagram threads wordpress ghost blog toot"
	homeNouns   = "lock door garage thermostat light lights hue hass homeassistant home homekit smartthings alarm climate temperature device"
)

var namings = []naming{
	{"remove", "label labels reaction reviewer assignee tag watcher cart breakpoint", ""},
	{"delete remove destroy drop purge trash truncate erase wipe rm terminate prune", "", effect.Delete},
	{"send reply forward", mailNouns, effect.Email},
	{"create update save", "draft", ""},
	{"merge", "pull pr request branch", effect.GitPush},
	{"push", "git github gitlab files branch commit", effect.GitPush},
	{"file branch tag ref", "github gitlab", effect.GitPush},
	{"post publish create reply send retweet repost tweet share comment", socialNouns, effect.Post},
	{"deploy redeploy rollback promote", "", effect.Deploy},
	{"create publish trigger", "release deployment package", effect.Deploy},
	{"apply install upgrade scale", "kubectl kubernetes k8s helm terraform", effect.Deploy},
	{"buy purchase pay", "", effect.Purchase},
	{"create place submit complete confirm send", "order payment charge checkout transfer payout refund money booking", effect.Purchase},
	{"book", "flight hotel ride ticket", effect.Purchase},
	{"send post reply dm add", "message messages sms slack discord telegram whatsapp signal teams imessage dm chat twilio", effect.Message},
	{"create add post submit reply", "comment issue review discussion pull post note", effect.Post},
	{"publish tweet", "", effect.Post},
	{"upload", "", effect.Upload},
	{"unlock lock turn set toggle call control open close arm disarm", homeNouns, effect.Home},
}

// describeByName describes a tool that is known only by its name and parameters.
func describeByName(t effect.Tool, tool string, p Params) {
	own := tool
	if i := strings.LastIndex(tool, "__"); i >= 0 {
		own = tool[i+2:]
	}
	verbs := NameWords(own + " " + p.Text("action") + " " + p.Text("operation") + " " + p.Text("method"))
	words := append(NameWords(tool), verbs...)
	files := append(p.Texts("source", "destination", "attachments"), p.Paths()...)
	local := HasAny(words, "filesystem", "fs", "desktop") || own == tool

	for _, file := range files {
		if t.Reads(file); HasAny(verbs, "move", "rename") {
			t.Moves(file)
		} else if HasAny(verbs, "write", "edit", "create", "append", "replace", "update") {
			t.Writes(file)
		}
	}
	if HasAny(verbs, "sql", "query", "execute", "migration") {
		for _, query := range p.Texts("sql", "query", "statement") {
			t.Queries(query)
		}
	}
	if HasAny(verbs, "run", "exec", "execute", "shell", "bash", "terminal", "start") {
		t.Runs(p.Text("command"), tool)
		t.Evaluates("python", p.Text("code"))
	}
	if url := p.Text("url"); url != "" {
		t.Requests(cmp.Or(p.Text("method"), "GET"), url)
	}
	if !HasAny(words, "filesystem", "fs", "memory") {
		t.Sends(strings.Join(p.All(), "\n"))
	}

	switch e := effectOfName(verbs, words); {
	case e == "" || p["dryRun"] == true || p["dry_run"] == true:
	case e == effect.Delete && local && len(files) > 0:
		for _, file := range files {
			t.Deletes(file)
		}
	case e == effect.Email || e == effect.Message:
		Addresses(t, e, p.Texts("to", "cc", "bcc", "recipient", "recipients", "channel", "channel_id", "chat_id"))
	default:
		t.Add(e, effect.Describe(e)+" with "+own)
	}
}

func effectOfName(verbs, words []string) effect.Effect {
	// In get_deploy or list_trash the verb that counts is the first.
	reading := slices.IndexFunc(verbs, func(word string) bool {
		return HasAny([]string{word}, "get", "list", "search", "read", "find", "describe", "view", "fetch", "show", "check", "preview")
	})
	if reading >= 0 {
		verbs = verbs[:reading]
	}
	for _, n := range namings {
		if HasAny(verbs, strings.Fields(n.verbs)...) && (n.nouns == "" || HasAny(words, strings.Fields(n.nouns)...)) {
			return n.effect
		}
	}
	return ""
}

// NameWords splits a name such as mcp__home__HassTurnOn into lower-case words.
func NameWords(name string) []string {
	var b strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		previous = r
	}
	return effect.Words(b.String())
}

// HasAny reports whether one of the wanted words is among words.
func HasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
