package program

import "github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"

// handler returns the code for a program that a table's line cannot describe, or nil.
func handler(name string) func(*call) {
	switch name {
	case "echo":
		return (*call).echo
	case "printf":
		return (*call).printf
	case "true", ":":
		return func(c *call) { c.prints(word.Word{}) }
	case "cat":
		return (*call).cat
	case "tee":
		return (*call).tee
	case "base64":
		return (*call).base64
	case "sed":
		return (*call).sed
	case "mktemp":
		return (*call).mktemp
	case "mkdir":
		return (*call).mkdir
	case "date":
		return (*call).date
	case "pwd", "dirname", "basename", "realpath", "readlink", "which":
		return (*call).pathTool
	case "rm", "rmdir", "unlink", "shred", "srm", "wipe", "rimraf", "del", "del-cli", "trash",
		"trash-put", "rmtrash", "safe-rm", "premove":
		return (*call).remove
	case "truncate":
		return (*call).truncate
	case "dd", "dcfldd":
		return (*call).dd
	case "cp", "mv", "ln", "install", "link", "ditto":
		return (*call).place
	case "find", "bfs":
		return (*call).find
	case "fd", "fdfind":
		return (*call).fd
	case "xargs":
		return (*call).xargs
	case "parallel":
		return (*call).parallel
	case "env":
		return (*call).env
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh", "rbash":
		return (*call).shellProgram
	case "pwsh", "powershell", "cmd":
		return (*call).windowsShell
	case "ssh", "autossh", "mosh", "rsh", "plink":
		return (*call).ssh
	case "crontab", "at", "batch":
		return (*call).schedule
	case "tmux":
		return (*call).tmux
	case "screen":
		return (*call).screen
	case "npm", "pnpm", "yarn", "bun":
		return (*call).packageManager
	case "git", "hub":
		return (*call).git
	case "scp", "pscp", "rcp":
		return (*call).scp
	case "rsync":
		return (*call).rsync
	case "sftp", "ftp", "lftp", "ncftp", "tftp", "smbclient", "cadaver", "psftp":
		return (*call).fileSession
	case "nc", "ncat", "netcat", "socat", "telnet":
		return (*call).socket
	case "curl", "curlie":
		return (*call).curl
	case "wget":
		return (*call).wget
	case "http", "https", "xh", "xhs":
		return (*call).httpie
	case "gh", "glab":
		return (*call).forge
	case "mail", "mailx", "s-nail", "nail", "mutt", "neomutt", "sendmail", "msmtp", "ssmtp",
		"esmtp", "exim", "exim4":
		return (*call).mail
	case "python", "pypy", "py", "ipython", "node", "nodejs", "deno", "tsx", "ts-node", "zx",
		"perl", "ruby", "php", "lua", "rscript", "julia", "osascript":
		return (*call).interpreter
	case "vi", "vim", "nvim", "ex", "gdb", "lldb", "nano", "emacs", "less", "more":
		return (*call).editor
	case "grep", "egrep", "fgrep", "zgrep", "ugrep":
		return (*call).grep
	case "rg", "ag", "ack":
		return (*call).ripgrep
	case "tar", "bsdtar", "gnutar", "zip", "7z", "7za":
		return (*call).archive
	case "chmod", "chown", "chgrp", "setfacl":
		return (*call).permissions
	case "patch":
		return (*call).patch
	case "apply_patch", "applypatch":
		return (*call).applyPatch
	case "make":
		return (*call).make
	case "expect":
		return (*call).expect
	case "awk":
		return (*call).awk
	case "agentcli":
		return (*call).agentcli
	}
	if word.Among(name, databaseClients) {
		return (*call).databaseClient
	}
	return nil
}
