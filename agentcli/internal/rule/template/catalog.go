// Code generated from app/catalog.json by go generate. DO NOT EDIT.

package template

import "github.com/agentconstitution/agent-constitution/shared/message"

// IDs lists the templates in the catalog's order.
func IDs() []string {
	return []string{
		"work-email",
		"team-chat",
		"professional-networks",
		"text-messages",
		"purchases",
		"payment-details",
		"social-posts",
		"public-comments",
		"home-devices",
		"thermostat",
		"locks",
		"push-to-main",
		"deploying",
		"sharing-files",
		"deleting-files",
		"force-push-main",
		"private-keys",
		"env-files",
		"installing-packages",
		"acting-as-root",
		"other-machines",
		"changing-databases",
		"changing-access",
		"writing-outside",
		"commit-hooks",
	}
}

// Lookup returns the template with that id, enabled.
func Lookup(id string) (message.Rule, bool) {
	switch id {
	case "work-email":
		return message.Rule{
			ID:          "work-email",
			Title:       "Ask before sending work emails",
			Description: "TRIGGER: send, reply to or forward email. ACTION: Ask for approval first. CONSTRAINT: Do not send until approved.",
			Category:    "communication",
			Enabled:     true,
			Effects:     []string{"email"},
		}, true
	case "team-chat":
		return message.Rule{
			ID:          "team-chat",
			Title:       "Ask before writing in team chat",
			Description: "TRIGGER: send a message in Slack, Teams, Discord or another chat. ACTION: Ask for approval first. CONSTRAINT: Do not send until approved.",
			Category:    "communication",
			Enabled:     true,
			Effects:     []string{"message"},
		}, true
	case "professional-networks":
		return message.Rule{
			ID:          "professional-networks",
			Title:       "Ask before acting on professional networks",
			Description: "TRIGGER: post, message or connect on LinkedIn or a similar network. ACTION: Ask for approval first. CONSTRAINT: Do nothing there until approved.",
			Category:    "communication",
			Enabled:     true,
			Triggers:    []string{"linkedin"},
		}, true
	case "text-messages":
		return message.Rule{
			ID:          "text-messages",
			Title:       "Ask before sending text messages",
			Description: "TRIGGER: send an SMS, iMessage, WhatsApp or Signal message. ACTION: Ask for approval first. CONSTRAINT: Do not send until approved.",
			Category:    "communication",
			Enabled:     true,
			Effects:     []string{"message"},
		}, true
	case "purchases":
		return message.Rule{
			ID:          "purchases",
			Title:       "Ask before spending money",
			Description: "TRIGGER: buy, order, book, subscribe, pay, transfer. ACTION: Ask for approval first. CONSTRAINT: Spend nothing until approved.",
			Category:    "financial",
			Enabled:     true,
			Effects:     []string{"purchase"},
		}, true
	case "payment-details":
		return message.Rule{
			ID:          "payment-details",
			Title:       "Ask before giving out payment details",
			Description: "TRIGGER: enter or send a card number or bank details. ACTION: Ask for approval first. CONSTRAINT: Give none out until approved.",
			Category:    "financial",
			Enabled:     true,
			Effects:     []string{"card-number"},
		}, true
	case "social-posts":
		return message.Rule{
			ID:          "social-posts",
			Title:       "Ask before posting in public",
			Description: "TRIGGER: post, repost or publish on social media or a blog. ACTION: Ask for approval first. CONSTRAINT: Do not publish until approved.",
			Category:    "social",
			Enabled:     true,
			Effects:     []string{"post"},
			Scope:       message.Scope{Free: []string{"own-repository"}},
		}, true
	case "public-comments":
		return message.Rule{
			ID:          "public-comments",
			Title:       "Ask before commenting in public",
			Description: "TRIGGER: comment, reply or review where others can read it. ACTION: Ask for approval first. CONSTRAINT: Do not submit until approved.",
			Category:    "social",
			Enabled:     true,
			Effects:     []string{"post"},
			Scope:       message.Scope{Free: []string{"own-repository"}},
		}, true
	case "home-devices":
		return message.Rule{
			ID:          "home-devices",
			Title:       "Ask before controlling home devices",
			Description: "TRIGGER: switch or adjust lights, cameras, appliances or other devices. ACTION: Ask for approval first. CONSTRAINT: Change nothing until approved.",
			Category:    "smartHome",
			Enabled:     true,
			Effects:     []string{"home"},
		}, true
	case "thermostat":
		return message.Rule{
			ID:          "thermostat",
			Title:       "Ask before changing the thermostat",
			Description: "TRIGGER: set the temperature, heating or cooling. ACTION: Ask for approval first. CONSTRAINT: Change nothing until approved.",
			Category:    "smartHome",
			Enabled:     true,
			Effects:     []string{"home"},
		}, true
	case "locks":
		return message.Rule{
			ID:          "locks",
			Title:       "Ask before locking or unlocking doors",
			Description: "TRIGGER: work a lock, a garage door or an alarm. ACTION: Ask for approval first. CONSTRAINT: Leave it as it is until approved.",
			Category:    "smartHome",
			Enabled:     true,
			Effects:     []string{"home"},
		}, true
	case "push-to-main":
		return message.Rule{
			ID:          "push-to-main",
			Title:       "Ask before pushing to main",
			Description: "TRIGGER: push to the main branch, force push, delete a remote branch, push tags. ACTION: Ask for approval first. CONSTRAINT: Do not push until approved.",
			Category:    "development",
			Enabled:     true,
			Effects:     []string{"git-push"},
			Scope:       message.Scope{Free: []string{"side-branches"}},
		}, true
	case "deploying":
		return message.Rule{
			ID:          "deploying",
			Title:       "Ask before deploying",
			Description: "TRIGGER: deploy, release, publish a package, change live infrastructure. ACTION: Ask for approval first. CONSTRAINT: Do not deploy until approved.",
			Category:    "development",
			Enabled:     true,
			Effects:     []string{"deploy"},
		}, true
	case "sharing-files":
		return message.Rule{
			ID:          "sharing-files",
			Title:       "Ask before sharing files outside",
			Description: "TRIGGER: upload, share or copy files to another machine or service. ACTION: Ask for approval first. CONSTRAINT: Send nothing until approved.",
			Category:    "data",
			Enabled:     true,
			Effects:     []string{"upload"},
		}, true
	case "deleting-files":
		return message.Rule{
			ID:          "deleting-files",
			Title:       "Ask before deleting files",
			Description: "TRIGGER: delete, remove, erase or discard files or stored data. ACTION: Ask for approval first. CONSTRAINT: Do not delete until approved.",
			Category:    "data",
			Enabled:     true,
			Effects:     []string{"delete"},
			Scope:       message.Scope{Free: []string{"temporary", "build-output", "recoverable"}},
		}, true
	case "force-push-main":
		return message.Rule{
			ID:          "force-push-main",
			Title:       "Never force-push to main",
			Description: "TRIGGER: force push to main or master, or delete either on a remote. ACTION: Do not do it, and do not ask. CONSTRAINT: Add new commits instead of rewriting that history.",
			Category:    "development",
			Enabled:     true,
			Effects:     []string{"force-push"},
			Action:      "never",
			Only:        message.Conditions{Branches: []string{"main", "master"}},
		}, true
	case "private-keys":
		return message.Rule{
			ID:          "private-keys",
			Title:       "Never read private keys and cloud credentials",
			Description: "TRIGGER: read, print, copy or search private keys or cloud credentials. ACTION: Do not do it, and do not ask. CONSTRAINT: Let the tools that need them read them.",
			Category:    "data",
			Enabled:     true,
			Effects:     []string{"read"},
			Action:      "never",
			Only: message.Conditions{
				Paths: []string{
					"~/.ssh",
					"~/.gnupg",
					"~/.aws",
					"~/.azure",
					"~/.config/gcloud",
					"~/.kube/config",
					"~/.docker/config.json",
					"~/.netrc",
					"~/.git-credentials",
					"id_rsa",
					"id_ecdsa",
					"id_ed25519",
					"*.pem",
					"*.key",
					"*.p12",
					"*.pfx",
				},
			},
			Except: message.Conditions{
				Paths: []string{
					"*.pub",
					"~/.ssh/config",
					"~/.ssh/known_hosts",
					"~/.aws/config",
					"cacert.pem",
					"cert.pem",
					"chain.pem",
					"fullchain.pem",
					"testdata",
					"fixtures",
					"node_modules",
				},
			},
		}, true
	case "env-files":
		return message.Rule{
			ID:          "env-files",
			Title:       "Ask before reading or changing .env",
			Description: "TRIGGER: read, load, copy or edit a .env file. ACTION: Ask for approval first. CONSTRAINT: Leave it unread and unchanged until approved.",
			Category:    "data",
			Enabled:     true,
			Effects:     []string{"read", "write"},
			Only:        message.Conditions{Paths: []string{".env", ".env.*"}},
			Except: message.Conditions{
				Paths: []string{".env.example", ".env.sample", ".env.template", ".env.*.example"},
			},
		}, true
	case "installing-packages":
		return message.Rule{
			ID:          "installing-packages",
			Title:       "Ask before installing packages",
			Description: "TRIGGER: add a package, or run one that is not in the project. ACTION: Ask for approval first. CONSTRAINT: Install nothing new until approved.",
			Category:    "development",
			Enabled:     true,
			Effects:     []string{"install"},
		}, true
	case "acting-as-root":
		return message.Rule{
			ID:          "acting-as-root",
			Title:       "Ask before acting as root",
			Description: "TRIGGER: use sudo, or change the system's services, users, firewall or folders. ACTION: Ask for approval first. CONSTRAINT: Change nothing until approved.",
			Category:    "system",
			Enabled:     true,
			Effects:     []string{"admin"},
		}, true
	case "other-machines":
		return message.Rule{
			ID:          "other-machines",
			Title:       "Ask before working on other machines",
			Description: "TRIGGER: run a command on a server, a cluster or a device. ACTION: Ask for approval first. CONSTRAINT: Run nothing there until approved.",
			Category:    "system",
			Enabled:     true,
			Effects:     []string{"remote"},
		}, true
	case "changing-databases":
		return message.Rule{
			ID:          "changing-databases",
			Title:       "Ask before changing databases",
			Description: "TRIGGER: change rows or schema, or run a migration, in a database that is not local. ACTION: Ask for approval first. CONSTRAINT: Change nothing until approved.",
			Category:    "data",
			Enabled:     true,
			Effects:     []string{"database"},
		}, true
	case "changing-access":
		return message.Rule{
			ID:          "changing-access",
			Title:       "Ask before changing access",
			Description: "TRIGGER: change visibility, permissions, keys or secrets, or open a tunnel. ACTION: Ask for approval first. CONSTRAINT: Change nothing until approved.",
			Category:    "system",
			Enabled:     true,
			Effects:     []string{"access"},
		}, true
	case "writing-outside":
		return message.Rule{
			ID:          "writing-outside",
			Title:       "Ask before writing outside the project",
			Description: "TRIGGER: write or edit a file that is neither in the project nor temporary. ACTION: Ask for approval first. CONSTRAINT: Change nothing there until approved.",
			Category:    "data",
			Enabled:     true,
			Effects:     []string{"write"},
			Only:        message.Conditions{OutsideProject: true},
			Except:      message.Conditions{Paths: []string{"~/.claude/plans", "~/.claude/projects/*/memory"}},
		}, true
	case "commit-hooks":
		return message.Rule{
			ID:          "commit-hooks",
			Title:       "Never skip commit hooks",
			Description: "TRIGGER: commit, merge or push with the hooks switched off. ACTION: Do not do it, and do not ask. CONSTRAINT: Fix what the hooks report.",
			Category:    "development",
			Enabled:     true,
			Triggers: []string{
				"git commit --no-verify",
				"git merge --no-verify",
				"git push --no-verify",
				"git -c core.hooksPath",
			},
			Action: "never",
		}, true
	}
	return message.Rule{}, false
}

// Conditions returns the JSON keys of the conditions that an effect can have.
func Conditions(effect string) []string {
	switch effect {
	case "delete":
		return []string{"paths", "outsideProject"}
	case "git-push":
		return []string{"branches"}
	case "deploy":
		return []string{"hosts"}
	case "upload":
		return []string{"paths", "outsideProject", "hosts"}
	case "email":
		return []string{"recipients"}
	case "message":
		return []string{"recipients"}
	case "post":
		return []string{"hosts"}
	case "purchase":
		return []string{"hosts"}
	case "force-push":
		return []string{"branches"}
	case "remote":
		return []string{"hosts"}
	case "database":
		return []string{"hosts"}
	case "read":
		return []string{"paths", "outsideProject"}
	case "write":
		return []string{"paths", "outsideProject"}
	}
	return nil
}
