package program

// taskRunners run the tasks that a project names, so only the name is a guide.
const taskRunners = "make just task rake invoke inv fab gulp grunt mage nox turbo nx lerna rush run-s run-p npm-run-all"

var releaseRules = []rule{
	{"npm pnpm yarn bun", "publish", deploys},
	{"npm pnpm yarn", "npm|workspaces|workspace ... publish", deploys},
	{"npm pnpm yarn", "unpublish", deletes},
	{"npm pnpm yarn", "team destroy", deletes},
	{"npm pnpm yarn", "deprecate", deploys},
	{"npm pnpm yarn", "dist-tag add|rm", deploys},
	{"npm pnpm yarn bun composer deno", "run|run-script|task " + deployNames + "|release|release:* " +
		"!" + notDeployTasks + "|" + dryTasks, deploys},
	{"pnpm yarn bun", deployNames + "|release|release:* !" + notDeployTasks + "|" + dryTasks, deploys},
	{"yarn", "workspace * ... " + deployNames, deploys},
	{"make", "-n|-q|--just-print|--recon", harmless},
	{"just task rake", "-n|-l|-s|-T|--list*|--show|--summary", harmless},
	{taskRunners, "... " + deployNames + "|deploy:* !" + dryTasks, deploys},
	{"rake", "release", deploys},
	{"make just task", "... docker-push|image-push|push-image*|docker:push", deploys},
	{"nx turbo", "--target=deploy|-t=deploy", deploys},
	{"lerna", "version !--no-push", pushes},
	{"semantic-release release-it np", "!-d", deploys},
	{"changeset jsr deno vsce ovsx poetry uv flit hatch pdm rye maturin cargo wasm-pack expo conan luarocks " +
		"briefcase", "publish", deploys},
	{"twine cabal stack conan anaconda luarocks maturin devpi", "upload", deploys},
	{"setup.py", "... upload|register", deploys},
	{"cargo gem", "yank", deploys},
	{"cargo", "release -x|--execute", deploys},
	{"cargo", "lambda|shuttle|workspaces|ws deploy|publish", deploys},
	{"gem nuget choco package_cloud cloudsmith butler ollama buf cog", "push", deploys},
	{"dotnet", "nuget push", deploys},
	{"dotnet", "nuget delete", deletes},
	{"pod", "trunk|repo push", deploys},
	{"dart flutter", "pub publish !-n", deploys},
	{"mix", "hex.publish", deploys},
	{"rebar3", "hex publish", deploys},
	{"mvn mvnw", "... deploy|site-deploy|deploy:*|*:deploy|release:perform|jib:build", deploys},
	{"mvn mvnw", "... release:prepare !-DdryRun*", pushes},
	{"gradle gradlew", "-m", harmless},
	{"gradle gradlew", "... publish*|*:publish*|uploadArchives|bintrayUpload|artifactoryPublish|jib|deploy*|*Deploy " +
		"!*Local", deploys},
	{"sbt", "... publish|+publish|publishSigned|ci-release", deploys},
	{"bazel bazelisk", "run *:deploy*|*:push*|*:publish*|*.push|*.apply|*.publish|*_push|*_deploy", deploys},
	{"mvn mvnw", "-D*.publish=true", deploys},
	{"swift", "package-registry publish", deploys},
	{"publish-module publish-script publish-psresource", "", deploys},
	{"lein", "deploy|release", deploys},
	{"goreleaser", "release !--snapshot|--skip*", deploys},
	{"goreleaser", "$ !--snapshot|--skip*", deploys},
	{"ansible-galaxy", "collection publish", deploys},
	{"snapcraft", "upload|release|push", deploys},
	{"crane", "append|mutate|rebase|flatten !-o|--output", deploys},
	{"dput", "* !-s", deploys},
	{"jfrog jf", "rt upload|u", uploads},
	{"jfrog jf", "rt delete|del", deletes},
	{"fastlane", "... deliver|pilot|supply|release|beta|deploy|upload_to_*", deploys},
	{"eas", "submit|update|deploy", deploys},
	{"eas", "build --auto-submit", deploys},
	{"altool", "--upload-app|--upload-package", deploys},
	{"apptainer singularity", "push", deploys},
	{"sentry-cli", "... upload*", uploads},
}

// notDeployTasks matches the tasks that only work around a release, and dryTasks
// the words that make any task a rehearsal.
const (
	notDeployTasks = "*deploy*check*|*deploy*test*|*deploy*plan*|*deploy*status*|*deploy*diff*|*deploy*log*|" +
		"*deploy*local*|*publish*local*|" +
		"release:*notes|release:*check*|release:*build|release:*test*|release:*verify*|pre-deploy|test-deploy|" +
		"test:deploy|check-deploy|check:deploy|lint:deploy|build-deploy"
	dryTasks = "*dry*|DRY_RUN=*"
)

var peopleRules = []rule{
	{"swaks", "!--quit-after|-q|--dump*", mails},
	{"sendemail smtp-cli mpack mailsend mailsend-go nullmailer-inject qmail-inject send-mailmessage blat", "", mails},
	{"himalaya", "... send|reply|forward|write", mails},
	{"himalaya", "... delete|purge|expunge", deletes},
	{"gog gws gam", "gmail|mail|user ... send|sendemail|reply|forward", mails},
	{"gog gws", "drive ... upload", uploads},
	{"gog gws gam", "... delete|trash|rm !search|list", deletes},
	{"gog gws", "chat ... send", messages},
	{"m365", "outlook mail send", mails},
	{"pop", "-t|--to", mails},
	{"resend postmark mailgun", "... send|raw|template", mails},
	{"twilio", "email:send", mails},

	{"twilio", "api:core:messages:create|api:core:calls:create", messages},
	{"twilio", "phone-numbers:buy*", buys},
	{"imsg wacli signal-cli slack slack-cli telegram-cli tg keybase matrix-commander discord",
		"... send|msg !list|search|history", messages},
	{"slackcat telegram-send sendxmpp apprise wall gammu-smsd-inject termux-sms-send zulip-send", "", messages},
	{"write", "*", messages},
	{"ntfy", "pub|publish|send|trigger", messages},
	{"kcat kafkacat", "-P", messages},
	{"r2e rss2email", "run !-n|--no-send", mails},
	{"b4", "send !-d|-o|--reflect", mails},
	{"gammu", "sendsms", messages},
	{"kdeconnect-cli", "--send-sms", messages},
	{"matrix-commander", "-m|--message", messages},

	{"toot t twitter bird xurl bsky tweet rtv", "post|tweet|update|reply|quote|retweet|repost|reblog|boost", posts},
	{"t xurl", "dm", messages},
	{"t xurl toot", "delete", deletes},
	{"xurl", "media upload", uploads},
	{"xurl twurl", "-X=POST|-d", posts},
	{"wp", "post|comment create", posts},
	{"clawhub", "... publish", deploys},

	{"stripe", "charges|payment_intents|subscriptions|transfers|payouts|refunds|invoices create|confirm|capture|pay",
		buys},
	{"stripe", "... delete", deletes},
	{"bitcoin-cli litecoin-cli", "send*", buys},
	{"lncli lightning-cli electrum", "pay*|send*", buys},
	{"cast", "send", buys},
	{"solana spl-token", "transfer", buys},
	{"vercel vc", "domains buy", buys},
	{"mas", "purchase", buys},
	{"ordercli", "... reorder --confirm", buys},

	{"hass-cli", "service call", operates},
	{"hass-cli", "state turn_on|turn_off|toggle|edit", operates},
	{"openhue hue hueadm", "set|light|lights|group|scene ... * !get|list", operates},
	{"kasa wemo lifx tplink-smarthome-api eightctl", "... on|off|toggle|brightness|hsv|temp|setPowerState", operates},
	{"smartthings", "devices:commands|scenes:execute", operates},
	{"sonos blu catt", "play|pause|stop|cast|volume", operates},
	{"irsend", "SEND_*|send_*", operates},
	{"tesla-control", "lock|unlock|drive|honk|climate-*|*-open|*-close|charging-*", operates},
	{"wakeonlan etherwake ether-wake wol", "*", operates},
	{"chip-tool", "onoff|doorlock|levelcontrol|thermostat !read|subscribe", operates},
	{"mosquitto_pub", "-t=*/set|-t=*/set/*|-t=cmnd/*|-t=*/command*|-t=home*|-t=*lock*|--topic=*/set", operates},
	{"mosquitto_pub", "-t|--topic !-t=*/set|-t=*/set/*|-t=cmnd/*|-t=*/command*|-t=home*|-t=*lock*|--topic=*/set", messages},
	{"shortcuts", "run *ock*|*ight*|*hermostat*|*arage*|*oor*", operates},
}
