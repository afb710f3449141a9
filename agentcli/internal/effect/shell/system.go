package shell

import (
	"path"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const (
	systemFolders = "/etc /private/etc /usr /bin /sbin /lib /lib64 /boot /opt /sys /proc/sys /var/lib /var/spool " +
		"/System /Library"
	// notSystem matches the places in them that belong to a user.
	notSystem = "/opt/homebrew/*|/usr/src/*|/usr/home/*"
	// accessFiles matches the files that say who may log in, or act as root.
	accessFiles = "*/authorized_keys|*/authorized_keys2|*/etc/sudoers*|*/etc/ssh/sshd_config*|*/etc/passwd|" +
		"*/etc/shadow|*/etc/group|*/etc/pam.d/*|*/.rhosts|*/pg_hba.conf|*/.htpasswd"
)

// checkSystem finds the effects that changing a file has by its place.
func (c *Call) checkSystem(file word.Word) {
	abs := path.Clean(c.Scope.Abs(file).String())
	if word.Like(abs, accessFiles) {
		c.Found(effect.Access, "changes who may log in, in "+file.Brief(), c.pathTarget(file))
	}
	if word.Like(abs, notSystem) || c.isOwn(abs) {
		return
	}
	for folder := range strings.FieldsSeq(systemFolders) {
		if isWithin(abs, folder) {
			c.Found(effect.Admin, "changes the system's "+abs, c.pathTarget(file))
		}
	}
}

// isOwn reports whether a path is in a home or a project that lives among the system's folders, as /opt/shop does.
func (c *Call) isOwn(abs string) bool {
	dir := c.w.env.Dir
	inProject := word.Like(dir, "/opt/*|/var/lib/*/*|/usr/local/src/*") && isWithin(abs, dir)
	return c.Scope.Local() && (inProject || len(c.w.env.Home) > 1 && isWithin(abs, c.w.env.Home))
}

func isWithin(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && (rest == "" || rest[0] == '/')
}
