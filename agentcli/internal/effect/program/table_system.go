package program

// textPrograms take only text, so none of their arguments is a trigger word.
const textPrograms = `echo printf print grep egrep fgrep zgrep rg ag ack sed awk jq yq tr man info tldr whatis
	apropos which whereis type help
	test [ expr seq say cowsay figlet logger notify-send pgrep history cheat howdoi whatprovides zenity dialog
	whiptail espeak banner toilet`

// plainPrograms take files or text where another program would take a
// subcommand, so nothing is guessed from their arguments.
const plainPrograms = `ls ll dir tree exa eza stat file du df wc head tail less more bat tac nl od xxd hexdump
	strings cut paste join comm diff cmp
	sort uniq shuf split csplit fold fmt column rev expand touch chmod chown chgrp tar zip unzip gzip gunzip zcat
	bzip2 xz zstd 7z md5sum
	sha1sum sha256sum shasum cksum locate vi vim nvim nano emacs code open xdg-open id groups su passwd useradd
	adduser usermod groupadd
	kill pkill killall pidof ps top lsof ping dig host nslookup traceroute whois sleep yes wait hash finger w who
	last getent cloc tokei
	pytest jest vitest mocha rspec phpunit tsc eslint prettier ruff black mypy pylint flake8 shellcheck yamllint gcc
	g++ clang cc javac rustc
	apt apt-get aptitude dpkg yum dnf rpm pacman apk zypper brew port snap flatpak pip conda mamba micromamba pipx
	asdf nvm pyenv rbenv rustup
	systemctl service journalctl launchctl iptables ufw route ip nmcli defaults ssh-add ssh-keygen
	update-alternatives pm2 supervisorctl
	export local declare ulimit umask shopt bind complete compgen unalias disown jobs fg bg rename patch mount
	umount pre-commit
	venv virtualenv http.server pydoc unittest pdb compileall ncdu dust lsd lsattr getfacl setfacl chattr view gvim
	subl gedit meld vimdiff colordiff
	searchsploit whereis autoflake detox terminal-notifier zoxide autojump fisher omf rvm fvm nala pamac tlmgr guix
	paru yay
	corepack volta sdk dnf4 dnf5 microdnf pkg opkg eopkg terser uglifyjs esbuild purgecss tailwindcss xmlstarlet htmlq
	tput stty reset stow gifsicle exiv2 mkvpropedit
	inotifywait fswatch fuser chsh chage gpasswd groupdel groups newgrp mkfifo sync apt-cache apt-file dpkg-query
	emerge scoop winget nix-env chkconfig`

// deployNames matches the scripts and tasks whose name says that they release,
// and notDeployNames those that only work around one.
const (
	deployNames = "deploy|deploy-*|deploy_*|deploy:*|deploy.*|*-deploy|*_deploy|*:deploy|*-deploy.*|*_deploy.*|" +
		"redeploy*|publish|publish-*|publish:*|publish.sh"
	notDeployNames = "*check*|*test*|*lint*|*dry*|*plan*|*status*|*diff*|*validate*|*verify*|*log*|*help*|*list*|" +
		"*local*|*build*|pre-*|pre_*|prepare*|*.md|*.y*ml|*.json"
)

var systemRules = []rule{
	// This product.
	{"agentcli", "pair|unpair|hook|init|uninstall|approve|harden|restore|?", tampers},
	{"agentcli", "health forget", deletes},
	{"agentcli", "setup --remove|--only|--relay|--workspace", tampers},

	// Disks, files and accounts.
	{"mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs mkfs.exfat mke2fs mkdosfs " +
		"mkntfs newfs mkswap", "... /dev/* !-n", deletes},
	{"blkdiscard lvremove vgremove pvremove nwipe scrub sfill tmpwatch tmpreaper trash-empty trash-rm remove-item rd " +
		"erase clear-content", "!--test", deletes},
	{"wipefs", "-a|--all|-o|--offset !-n", deletes},
	{"sgdisk", "-Z|-z|-d|-o|--zap*|--delete|--clear", deletes},
	{"parted", "... rm|mklabel|mktable", deletes},
	{"sfdisk", "--delete", deletes},
	{"cryptsetup", "luksFormat|erase|luksErase|luksRemoveKey|luksKillSlot", deletes},
	{"nvme", "format|sanitize", deletes},
	{"hdparm", "--security-erase*", deletes},
	{"diskutil", "erase*|zeroDisk|randomDisk|secureErase|reformat|partitionDisk", deletes},
	{"diskutil", "apfs delete*|erase*", deletes},
	{"asr", "--erase|-erase", deletes},
	{"defaults", "delete * $", deletes},
	{"ipcrm rmvirtualenv rip gomi lvreduce", "!-s|-u|-b|--seance|--unbury|--restore|--test", deletes},
	{"secret-tool", "clear", deletes},
	{"rails", "destroy|d * !-p|--pretend", deletes},
	{"tmutil", "delete*|thinlocalsnapshots", deletes},
	{"zfs zpool", "destroy|rollback !-n", deletes},
	{"btrfs", "sub* del*", deletes},
	{"zfs btrfs", "send", harmless}, // It only prints.
	{"snapper timeshift", "delete", deletes},
	{"timeshift", "--delete*", deletes},
	{"gio", "remove|trash !--list|--restore", deletes},
	{"tar bsdtar gnutar", "--remove-files|--delete", deletes},
	{"zip", "-m|-d|--move|--delete", deletes},
	{"7z 7za", "d", deletes},
	{"7z 7za", "-sdel", deletes},
	{"fdupes jdupes", "-d|--delete", deletes},
	{"rdfind", "-deleteduplicates=true", deletes},
	{"symlinks", "-d", deletes},
	{"journalctl", "--vacuum*", deletes},
	{"userdel deluser", "-r|--remove|--remove-home|--remove-all-files", deletes},
	{"postsuper", "-d", deletes},
	{"gpg gpg2", "--delete*", deletes},
	{"pass gopass", "rm|remove|delete", deletes},
	{"security", "delete-*", deletes},
	{"op bw", "... delete", deletes},
	{"conda mamba micromamba", "env remove", deletes},
	{"conda mamba micromamba", "remove --all", deletes},
	{"ollama", "rm", deletes},
	{"nix-collect-garbage aws-nuke cloud-nuke npkill", "!-n", deletes},
	{"nix", "store delete|gc", deletes},
	{"nix-store", "--gc|--delete", deletes},
	{"cmake", "remove* -E", deletes},
	{"bleachbit", "-c|--clean|-s|--shred", deletes},
	{"systemd-tmpfiles", "--clean|--remove|--purge", deletes},
	{"lvm machinectl homectl", "remove|lvremove|vgremove|pvremove", deletes},
	{"mdadm", "--zero-superblock", deletes},
	{"badblocks", "-w", deletes},
	{"fastboot", "erase|format", deletes},
	{"doveadm", "expunge|purge", deletes},
	{"exiftool", "-delete_original*", deletes},
	{"rar", "d|m|mf", deletes},
	{"ar", "d|dv", deletes},
	{"fclones", "remove", deletes},
	{"simctl", "delete|erase", deletes},
	{"atrm pg_archivecleanup dot_clean mac-cleanup virt-sysprep", "!-n|--list*", deletes},
	{"scrontab", "-r", deletes},
	{"pg_resetwal rmlint.sh dirs_cleaner", "!-n", deletes},
	{"gphoto2", "-D|-d|--delete*", deletes},
	{"task", "* delete|purge", deletes}, // Taskwarrior
	{"rpi-imager caligula", "... /dev/*|burn", deletes},
	{"ddrescue", "... * /dev/*", deletes},
	{"ventoy ventoy2disk.sh", "-i|-I", deletes},
	{"qmrestore", "--force", deletes},
	{"kadmin kadmin.local", "-q=del*", deletes},
	{"salt-key", "-d|-D|--delete*", deletes},
	{"drutil", "erase", deletes},
	{"cdrecord wodim", "... blank=*", deletes},
	{"clamscan clamdscan", "--remove !--remove=no", deletes},
	{"minipro flashrom", "-E|--erase", deletes},
	{"bcachefs", "format", deletes},
	{"invoke-expression iex", "!-S", hides},

	// Backups.
	{"restic rustic", "forget|prune !-n", deletes},
	{"restic rustic", "backup -r=*:*|--repo=*:*", uploads},
	{"borg", "delete|prune !-n", deletes},
	{"borg", "create ssh://*|*@*:*", uploads},
	{"duplicity", "remove-*|cleanup --force", deletes},
	{"duplicity", "... * *://* !file://*|restore|verify|list-*|collection-status|remove-*|cleanup", uploads},
	{"kopia velero", "snapshot|backup delete", deletes},

	// Transfers.
	{"ssh-copy-id", "* !-n", uploads},
	{"ncftpput wput pastebinit wgetpaste gist gist-paste ffsend transfer termbin",
		"!download !-l|--list|-r|--read|--login", uploads},
	{"croc wormhole magic-wormhole wormhole-william", "send", uploads},
	{"nxc netexec crackmapexec", "--put|--put-file", uploads},
	{"airshare", "* *", uploads},
	{"ots", "new", uploads},
	{"tailscale", "file cp", uploads},
	{"adb", "push|install|install-multiple|sideload", uploads},
	{"adb", "uninstall !-k", deletes},
	{"pm", "clear|uninstall|remove-user !-k", deletes},
	{"transfersh airpaste ix sprunge pbincli fpaste dpaste haste imgur imgurbash2 0x0", "!get", uploads},
	{"gdrive dbxcli megacmd drive", "... upload|put|push", uploads},
	{"mega-put megaput", "", uploads},
	{"gdrive dbxcli", "... delete|rm", deletes},
	{"huggingface-cli hf", "upload*", uploads},
	{"huggingface-cli hf", "... delete*", deletes},
	{"kaggle", "datasets|competitions|kernels create|version|submit|push", uploads},
	{"dvc", "push", uploads},
	{"dvc", "gc|destroy", deletes},
	{"asciinema", "upload|u", uploads},
	{"pscp.pssh parallel-scp prsync parallel-rsync pdcp sbcast sz codecov coveralls php-coveralls", "", uploads},
	{"rdiff-backup", "... * *::* $", uploads},
	{"tarsnap", "-c", uploads},
	{"tarsnap", "-d|--nuke", deletes},
	{"wandb", "sync", uploads},
	{"wandb", "artifact put", uploads},
	{"vagrant", "upload", uploads},
	{"kdeconnect-cli", "--share", uploads},
	{"invoke-webrequest invoke-restmethod iwr irm", "-InFile|-infile", uploads},
	{"invoke-webrequest invoke-restmethod iwr irm", "-Method=Delete|-Method=DELETE", deletes},
	{"ansible", "-m=copy|-m=*.copy|-m=synchronize", uploads},
	{"ansible", "-a=*state=absent* -m=file|-m=*.file", deletes},

	// Version control. git's commonest commands have code of their own.
	{"git", "reset --hard", deletes},
	{"git", "branch -D", deletes},
	{"git", "branch -d|--delete -f|--force", deletes},
	{"git", "stash drop|clear", deletes},
	{"git", "reflog expire|delete", deletes},
	{"git", "gc --prune=now|--prune=all", deletes},
	{"git", "prune|filter-branch|filter-repo !-n|--analyze", deletes},
	{"git", "update-ref -d", deletes},
	{"git", "checkout-index -f|--force", deletes},
	{"git", "read-tree --reset -u", deletes},
	{"git", "submodule deinit -f|--force", deletes},
	{"git", "lfs prune", deletes},
	{"hg sl darcs", "push -f|--force", forces},
	{"gh glab", "repo sync * --force", forces},
	{"git", "unpublish|delete-branch|delete-tag|rename-branch|rename-tag", forces},
	{"git", "subtree|lfs|subrepo push", pushes},
	{"git", "svn|p4 dcommit|submit !-n", pushes},
	{"git", "flow * publish", pushes},
	{"git", "review !-d|-l|-s", pushes},
	{"git", "ftp push|init", uploads},
	{"git", "scp|paste", uploads},
	{"git", "release *", pushes},
	{"git", "bug|annex|dit push", pushes},
	{"git", "magic -p", pushes},
	{"git", "reset-file", deletes},
	{"git", "undo -h|--hard", deletes},
	{"git", "send-email", mails},
	{"git", "pull-request", posts},
	{"hg sl bzr brz fossil darcs pijul dolt", "push", pushes},
	{"hg sl", "purge|strip|remove|rm|revert !-p|--print|-n", deletes},
	{"hg sl", "update|up -C|--clean", deletes},
	{"jj", "git push", pushes},
	{"gt gs spr ghstack sl", "submit|ss|land", pushes},
	{"gt gs sl", "stack|branch|pr|upstack|downstack submit", pushes},
	{"repo", "upload", pushes},
	{"arc", "land", pushes},
	{"arc", "diff !--preview|--only", posts},
	{"gitwatch", "-r", pushes},
	{"git", "town sync|ship|propose", pushes},
	{"git", "publish|unpublish|delete-branch|delete-tag|rename-branch|rename-tag", pushes},
	{"git", "obliterate|clear|clear-soft", deletes},
	{"git", "delete-merged-branches|delete-squashed-branches|delete-submodule", deletes},
	{"git", "delete *", deletes},
	{"fossil", "delete|rm --hard", deletes},
	{"git", "annex drop|dropunused", deletes},
	{"svn cvs", "commit|ci|import", pushes},
	{"svn", "copy|cp|move|mv ... * *://*|^/* $", pushes},
	{"svn cvs", "delete|del|remove|rm|revert !--keep-local", deletes},
	{"svn", "cleanup --remove-*", deletes},
	{"p4", "submit", pushes},
	{"p4", "delete|obliterate|revert|clean !-n", deletes},
	{"bfg", "--delete-*|--strip-*|--replace-text", deletes},
	{"gh glab tea fj lab", "pr|mr|pulls merge|accept|update-branch|rebase !--disable-auto", pushes},
	{"gh glab", "repo sync *", pushes},
	{"gh glab", "release delete --cleanup-tag", pushes},
	{"gh glab", "repo create --push", pushes},
	{"gh glab", "pr|mr close -d|--delete-branch", pushes},
	{"gh glab", "repo|release|gist|issue|run|cache|secret|variable|codespace|label|project|ssh-key|gpg-key|snippet " +
		"delete*|remove", deletes},
	{"gh glab", "release create|new|upload", deploys},
	{"gh glab", "release upload", uploads},
	{"gh glab", "release edit --draft=false", deploys},
	{"gh", "workflow run *deploy*|*Deploy*|*release*|*publish*", deploys},
	{"gh glab", "gist|snippet create|new|edit", uploads},
	{"gh glab tea fj lab", "pr|mr|pulls|issue|issues|discussion create|new|comment|note|review !-w|--web", posts},
	{"gh glab", "pr|issue close|reopen -c|--comment", posts},
}
