package program

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A reader is a program that reads the files among its operands.
type reader struct {
	programs string
	// valued lists its flags that take a value.
	valued string
	// script is set if its first operand is a pattern or a script, and lists the flags that give that instead.
	script string
}

var readers = []reader{
	{"cat tac rev less more bat batcat view strings base32 zcat bzcat xzcat zless",
		"", ""},
	{"comm sdiff colordiff vimdiff meld expand unexpand dos2unix unix2dos pv lp lpr uuencode sponge", "", ""},
	{"gzip gunzip bzip2 xz lzma zstd lz4 pigz compress", "-S -T -o", ""},
	{"vi vim nvim nano pico emacs ed ex gvim subl gedit code", "-c -u -S --cmd --eval", ""},
	{"head tail", "-n -c --lines --bytes", ""},
	{"cut paste", "-d -f -c -b --delimiter --fields", ""},
	{"sort shuf uniq", "-t -k -o -S -T --key --output --field-separator", ""},
	{"join column fold fmt nl", "-t? -s -w -v -o -1 -2", ""},
	{"od xxd hexdump", "-A -t -N -j -l -s -c? -g -n -e", ""},
	{"base64", "-w -b -o", ""},
	{"diff cmp", "-U -x -I -L --exclude --label", ""},
	{"iconv", "-f -t -o", ""},
	{"sed", "-i? -l", "-e -f --expression --file"},
	{"awk", "-F -v -i", "-f"},
	{"jq yq tomlq", "-o -p -I", "--from-file"},
	{"grep egrep fgrep zgrep ugrep", grepValued, patternFlags},
	{"rg ag ack", ripgrepValued, patternFlags},
}

const (
	// searchers and archivers have code for the files that they read.
	searchers = "grep egrep fgrep zgrep ugrep rg ag ack"
	archivers = "tar bsdtar gnutar zip 7z 7za"

	// namesOnly lists the programs that neither read nor write the files they name.
	namesOnly = `echo printf ls ll dir exa eza lsd stat test [ du df tree file mkdir realpath readlink dirname basename
		which find fd agentcli mktemp tr`

	// nonReaders lists the programs that do not show the files they name, or have code that says which they read.
	nonReaders = `rm rmdir unlink shred rimraf trash trash-put truncate touch tee cp mv ln link install ditto dd chmod
		chown chgrp chattr chflags setfacl getfacl lsattr xattr git hub gh glab ssh scp sftp rsync ssh-add ssh-keygen
		ssh-copy-id curl wget xargs env sh bash zsh npm pnpm yarn bun venv virtualenv uv lsof fuser kill pkill pgrep
		direnv python py wc md5 md5sum sha1sum sha256sum shasum cksum ` + archivers

	// notReadFlags matches the flags whose value is not a file to show: an output, a pattern, or a key that is
	// only used.
	notReadFlags = "-o|--out*|-out|-i|--identity*|--*key|--*key-file|--*cert|--kubeconfig|--*exclude*|--*ignore*|" +
		"-x|-m|--message|--name|--prefix|--*dir"
)

// A writer is a program that changes the files it is given.
type writer struct {
	programs, when string
	// files is operands, or the flags whose values are the files.
	files string
	write func(*shell.Call, word.Word)
}

const operands = "operands"

// unbundled lists the writers whose long flags have one dash, so that -count holds no -o.
const unbundled = "go gcc g++ cc clang openssl plutil textutil"

var writers = []writer{
	{"chattr chflags xattr mount", "", operands, (*shell.Call).Alters},
	{"rename prename mmv", "", operands, (*shell.Call).Replaces},
	{"gzip gunzip bzip2 xz lzma compress", "!-c|--stdout|-k|--keep|-l|-t", operands, (*shell.Call).Writes},
	{"touch", "", operands, (*shell.Call).Creates},
	{"sponge ed ex vi vim nvim nano pico emacs dos2unix unix2dos sd fallocate", "", operands, (*shell.Call).Writes},
	{"sed yq awk tomlq clang-format", "-i|-i*|-ni*|-Ei*|-ri*|--in-place*|--inplace", operands, (*shell.Call).Writes},
	{"prettier biome gofmt shfmt markdownlint eslint", "-w|--write|--fix", operands, (*shell.Call).Writes},
	{"plutil", "-replace|-insert|-remove|-create|-convert", operands, (*shell.Call).Writes},
	{"plistbuddy", "-c=Set*|-c=Add*|-c=Delete*|-c=Clear*|-c=Merge*|-c=set*|-c=add*|-c=delete*", operands,
		(*shell.Call).Writes},
	{"defaults", "write|delete|import|rename /*|~*", operands, (*shell.Call).Writes},
	{"sort shuf openssl gpg iconv pandoc base64 plutil textutil git", "", "-o --output -out", (*shell.Call).Creates},
	{"go gcc g++ cc clang rustc", "", "-o", (*shell.Call).Creates},
	{"ssh-keygen", "!-l|-y|-F|-R|-e", "-f", (*shell.Call).Creates},
	{"unzip", "", "-d", (*shell.Call).Writes},
}

// fileFilters print what they make of the files they name, and dumpers print
// stored data. Piping either to another machine is an upload.
const (
	fileFilters = `tac head tail tar bsdtar zip gzip gunzip zcat bzip2 bzcat xz xzcat zstd lz4 pigz base64 xxd od sort
		uniq cut paste pv gpg age cpio grep egrep fgrep zgrep rg sed awk jq yq nl strings diff iconv uuencode`
	dumpers = "pg_dump pg_dumpall mysqldump mariadb-dump mongodump mongoexport zfs btrfs"
)

// composers print what they make up, so sending that away is no upload.
const composers = "yes jq jo date seq sleep uuidgen openssl envsubst"
