package toolcall

import "github.com/agentconstitution/agent-constitution/agentcli/internal/effect"

// A naming gives an effect to the tools, such as MCP servers', whose name has
// one of the verbs and, if there are any, one of the nouns. A noun may be in
// the server's name. The first line of a table that fits is used.
type naming struct {
	verbs, nouns string
	effect       effect.Effect
}

// harmless exempts a tool from the lines after it.
const harmless effect.Effect = ""

const (
	readingVerbs = "get list search read find describe view fetch show check preview"
	// leadingVerbs tell that a part of a name is the tool's, and not its server's.
	leadingVerbs = `delete remove destroy purge erase wipe truncate send write create update edit move execute upload
		publish buy`

	mailNouns   = "mail email emails gmail outlook smtp resend sendgrid mailgun postmark"
	socialNouns = `tweet twitter x bluesky bsky mastodon linkedin reddit facebook instagram threads wordpress ghost blog
		toot`
	homeNouns = `lock door garage thermostat light lights hue hass homeassistant home homekit smartthings alarm climate
		temperature device`
	chatNouns = "message messages sms slack discord telegram whatsapp signal teams imessage dm chat twilio"

	forges = "github gitlab gitea forgejo bitbucket codeberg"
	// trackers hold a team's own issues and notes, so writing there is not posting in public.
	trackers = `linear jira atlassian confluence asana notion clickup monday trello shortcut youtrack redmine basecamp
		todoist airtable obsidian notes memory figma sentry beads backlog taskmaster`
	// stores keep files elsewhere, so their paths are not this machine's.
	stores         = forges + " drive gdrive dropbox onedrive sharepoint s3 gcs notion confluence"
	remotes        = "ssh remote kubectl kubernetes k8s pod ssm"
	localDatabases = "sqlite duckdb"
	databases      = localDatabases + ` database db postgres postgresql mysql mariadb mongo mongodb supabase neon redis
		dynamodb firestore bigquery snowflake clickhouse prisma`
	// sites are the hosts of the servers that post, under their own names.
	sites = "github.com gitlab.com linkedin.com twitter.com reddit.com facebook.com instagram.com threads.net"
)

var namings = []naming{
	{"remove", "label labels reaction reviewer assignee tag watcher cart breakpoint background", harmless},
	{"drop", "drag browser playwright", harmless},
	{"delete remove destroy drop purge trash truncate erase wipe rm terminate prune", "", effect.Delete},
	{"send reply forward", mailNouns, effect.Email},
	{"create update save", "draft", harmless},
	{"create add post submit reply", trackers, harmless},
	{"create add", "pending", harmless}, // A review is seen only once it is submitted.
	{"create", "merge", effect.Post},
	{"merge", "pull pr request branch", effect.GitPush},
	{"push", "git github gitlab files branch commit", effect.GitPush},
	{"file branch tag ref", "github gitlab", effect.GitPush},
	{"post publish create reply send retweet repost tweet share comment", socialNouns, effect.Post},
	{"deploy redeploy rollback promote", "", effect.Deploy},
	{"create publish trigger", "release deployment package", effect.Deploy},
	{"apply install upgrade scale", "kubectl kubernetes k8s helm terraform", effect.Deploy},
	{"buy purchase pay", "", effect.Purchase},
	{"create place submit complete confirm send", `order payment charge checkout transfer payout refund money
		booking`, effect.Purchase},
	{"transfer wire withdraw", "money funds payment bank wire wallet", effect.Purchase},
	{"book reserve", "flight flights hotel hotels ride ticket tickets room table car trip", effect.Purchase},
	{"subscribe subscription", `topic channel event events notification notifications webhook newsletter feed resource
		mqtt pubsub sns ` + forges, harmless},
	{"subscribe", "", effect.Purchase},
	{"create start renew upgrade", "subscription", effect.Purchase},
	{"send post reply dm add", chatNouns, effect.Message},
	{"create add post submit reply", "comment issue review discussion pull post", effect.Post},
	{"note", forges, effect.Post},
	{"publish tweet", "", effect.Post},
	{"upload", "", effect.Upload},
	{"share", "drive gdrive dropbox file folder document", effect.Upload},
	{"unlock lock turn set toggle call control open close arm disarm", homeNouns, effect.Home},
}

// alsoNamings gives the effects that a tool may have beside one of those.
var alsoNamings = []naming{
	{"force", "push", effect.ForcePush},
	{"install add", "package packages dependency dependencies extension", effect.Install},
	{"grant revoke unshare", "", effect.Access},
	{"share", "drive gdrive dropbox file folder document calendar", effect.Access},
	{"add create set update put attach detach remove delete invite rotate change", `permission permissions collaborator
		collaborators acl iam secret secrets visibility tunnel`, effect.Access},
	{"insert update upsert delete drop truncate alter migrate migration", databases, effect.Database},
	{"create", "mongodb mongo dynamodb firestore", effect.Database},
	{"start stop restart enable disable", "systemd systemctl launchd", effect.Admin},
}
