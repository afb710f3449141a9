package rule

// Starter is the rules file that init writes where there is none.
const Starter = `# Your agents' rules, for every project on this computer.
# After an edit, run: agentcli rules check
# A project can add its own, in a .agent-constitution.toml. Rules only add up.
version = 1

# Denied outright.
[[rule]]
template = "private-keys"

[[rule]]
template = "force-push-main"

# Asked about first. Temporary files, build output, what git can restore and
# pushes to side branches are free.
[[rule]]
template = "deleting-files"

[[rule]]
template = "push-to-main"

[[rule]]
template = "deploying"

[[rule]]
template = "sharing-files"

# More templates: env-files, installing-packages, acting-as-root, other-machines,
# changing-databases, changing-access, writing-outside, commit-hooks, work-email,
# team-chat, purchases, social-posts.

# A rule of your own:
#
# [[rule]]
# title = "Never read my tax returns"
# action = "never"                  # "ask" if absent
# effects = ["read"]
# only.paths = ["~/Documents/Tax"]
# except.paths = ["README.md"]
`
