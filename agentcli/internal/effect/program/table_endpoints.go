package program

// endpoints is matched against a request's host and path, in lower case. A
// GraphQL mutation's name is added to the path. The first line that fits is used.
var endpoints = []endpoint{
	{"api.sendgrid.com/*/mail/send*|api*.mailgun.net/*/messages*|api.postmarkapp.com/email*|api.resend.com/emails*|" +
		"api.mailjet.com/*/send*", mails, false},
	{"api.brevo.com/*/smtp/email*|api.sendinblue.com/*/smtp/email*|api.sparkpost.com/*/transmissions*|" +
		"mandrillapp.com/*/messages/send*", mails, false},
	{"*googleapis.com/*gmail/*/send*|graph.microsoft.com/*/sendmail*|graph.microsoft.com/*/messages/*/send|" +
		"email.*.amazonaws.com*", mails, false},
	{"api.mailersend.com/*/email*|api.smtp2go.com/*/email/send*|send.api.mailtrap.io/*|" +
		"*.api.mailchimp.com/*/actions/send|api.agentmail.to/*/send", mails, false},

	{"api.telegram.org/*/send*|api.telegram.org/*/forward*|slack.com/api/chat.post*|slack.com/api/chat.schedule*",
		messages, true},
	{"hooks.slack.com/*|discord*.com/api/*webhooks/*|discord*.com/api/*/messages*|*.webhook.office.com/*|" +
		"chat.googleapis.com/*", messages, false},
	{"api.twilio.com/*/messages*|api.twilio.com/*/calls*|rest.nexmo.com/sms*|textbelt.com/text*|" +
		"graph.facebook.com/*/messages*|api.line.me/*/message/*", messages, false},
	{"*/_matrix/client/*/send/*|graph.microsoft.com/*/messages|*/api/v4/posts|open.feishu.cn/*/hook/*|" +
		"oapi.dingtalk.com/robot/send*", messages, false},
	{"${*slack*|${*discord*|${*teams*webhook*", messages, false},

	{"api.twitter.com/*/tweets*|api.x.com/*/tweets*|*twitter.com/*statuses/update*|*/api/v1/statuses*|" +
		"*/xrpc/com.atproto.repo.createrecord*", posts, false},
	{"graph.facebook.com/*/feed*|graph.facebook.com/*/photos*|graph.*/media_publish*|graph.threads.net/*publish*|" +
		"api.linkedin.com/*posts*|api.linkedin.com/*shares*", posts, false},
	{"*reddit.com/api/submit*|*reddit.com/api/comment*|api.medium.com/*/posts*|dev.to/api/articles*|" +
		"*/wp-json/wp/v2/posts*|*/wp-json/wp/v2/comments*|*/ghost/api/admin/posts*", posts, false},
	{"api.github.com/*/comments*|api.github.com/*/issues|api.github.com/*/pulls|api.github.com/*/reviews*|" +
		"*/api/v4/projects/*/notes*", posts, false},

	{"api.github.com/*/git/refs*|api.github.com/*/merge|api.github.com/*/merges|api.github.com/*/contents/*|" +
		"*/api/v4/projects/*/merge", pushes, false},
	{"api.github.com/*/releases|api.github.com/*/deployments|api.netlify.com/build_hooks/*|" +
		"api.netlify.com/*/deploys*|api.vercel.com/*/deploy*|upload.*/legacy*", deploys, false},
	{"api.github.com/*/collaborators/*|api.github.com/*/keys|api.github.com/*/secrets/*|api.github.com/*/protection*|" +
		"api.github.com/*/memberships/*|api.github.com/*/invitations|api.github.com/*/transfer|" +
		"api.github.com/*/rulesets*", grants, false},
	{"*/api/v4/projects/*/members*|*googleapis.com/drive/*/permissions*|*googleapis.com/*:setiampolicy", grants, false},
	{"api.render.com/deploy/*", deploys, true},
	{"*/_delete_by_query*|*/graphql/delete*", deletes, false},
	{"*/graphql/mergepullrequest|*/graphql/enablepullrequestautomerge|*/graphql/createcommitonbranch|*/graphql/*ref",
		pushes, false},
	{"*/graphql/add*comment*|*/graphql/addpullrequestreview*|*/graphql/createissue|*/graphql/createpullrequest|" +
		"*/graphql/creatediscussion", posts, false},

	{"api.stripe.com/*/charges*|api.stripe.com/*/payment_intents*|api.stripe.com/*/subscriptions*|" +
		"api.stripe.com/*/transfers*|api.stripe.com/*/payouts*|api.stripe.com/*/refunds*|api.stripe.com/*/pay", buys,
		false},
	{"api*.paypal.com/*/orders*|api*.paypal.com/*/payments*|connect.squareup.com/*/payments*|" +
		"api.coinbase.com/*/orders*|api.coinbase.com/*/buys*|api.binance.com/*/order*|api.alpaca.markets/*/orders*",
		buys, false},
	{homeEndpoints, operates, false},
	{"*/relay/*turn=*|*/cm?cmnd=power*|*/rpc/switch.set*|*/lockaction?*", operates, true},

	{"localhost*|127.*", harmless, false},
	{"*/checkout|*/checkout/*|*/purchase|*/purchases|*/place-order*|*/buy|*/pay|*/payments|*/charges", buys, false},
	{"*/send-email|*/send-mail|*/sendmail|*/sendemail|*/mail/send|*/email/send|*/emails/send", mails, false},
	{"*/send-sms|*/sms/send|*/send-message|*/sendmessage|*/messages/send|chat.*/hooks/*|mattermost.*/hooks/*",
		messages, false},
	{"*/delete|*/purge|*/destroy", deletes, false},
}

// homeEndpoints work devices. They are often on this machine or its network.
const homeEndpoints = "*/api/services/*|*:8123/api/webhook/*|*/rest/items/*|*/api/*/lights/*|*/api/*/groups/*/action|" +
	"*/clip/v2/resource/*|api.smartthings.com/*/commands*|" +
	"smartdevicemanagement.googleapis.com/*executecommand|api.nuki.io/*/action*|api.lifx.com/*|" +
	"api.switch-bot.com/*/commands|api.ecobee.com/*/thermostat*|" +
	"*tesla*.com/*/command/*|my.tado.com/*/overlay|connect.getseam.com/locks/*lock_door"
