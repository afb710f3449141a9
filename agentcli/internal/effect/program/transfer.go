package program

import (
	"net/netip"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// hostOf returns the host in a URL, user@host or host:path.
func hostOf(address word.Word) word.Word {
	if _, rest, ok := address.Cut("://"); ok {
		address = rest
	}
	address = address.Before(`/?#\`).AfterLast("@")
	if inner, ok := address.CutPrefix("["); ok {
		return inner.Before("]")
	}
	return address.Before(":")
}

func isLoopback(host word.Word) bool {
	addr, err := netip.ParseAddr(host.String())
	byNumber := err == nil && (addr.IsLoopback() || addr.IsUnspecified())
	return !host.Doubted() && (byNumber || word.Like(host.Lower(), "localhost|*.localhost|localhost${*|"+
		"host.docker.internal"))
}

// isRemote reports whether a copy's operand is on another machine: host:path or a URL.
func isRemote(operand word.Word) bool {
	host := operand.Before(":/")
	return !host.Empty() && operand.From(host.Len()).HasPrefix(":") && !host.Is("file")
}

func (c *call) uploads(files word.List, host word.Word) {
	for _, file := range files {
		c.readsTree(file, c.excluded()...)
	}
	if isLoopback(host) {
		return
	}
	summary := "sends " + files.BriefOr("local data") + " to " + host.Fields().BriefOr("another machine")
	c.Found(uploads, summary, append(c.PathTargets(files...), shell.Targets(effect.Host, host)...)...)
}

// excluded returns the patterns that a copy leaves out, unless others may bring them back.
func (c *call) excluded() word.List {
	if l := argv.ReadLine(c.Args); !l.Has("--include --filter -f") {
		return l.Values("--exclude")
	}
	return nil
}

// sendInput reports the call's input going to a host.
func (c *call) sendInput(host word.Word) {
	if c.In.Private() {
		c.uploads(c.In.Files, host)
	}
	if !isLoopback(host) {
		c.checkCards(c.In.Text)
	}
}

// fetches records that the command writes a file whose contents are not known.
func (c *call) fetches(file word.Word) {
	c.Fills(file, shell.Stream{Text: word.Unknown()})
}

// copies examines a copy that may cross machines in either direction.
func (c *call) copies(sources word.List, dest word.Word, remote bool) {
	if local := sources.Without(isRemote); remote && len(local) > 0 {
		c.uploads(local, hostOf(dest))
	}
	if remote || dest.Empty() {
		return
	}
	for _, source := range sources {
		landing := c.landing(source, dest)
		if isRemote(source) {
			c.fetches(landing)
		} else {
			c.readsTree(source, c.excluded()...)
			c.Writes(landing)
			c.Merges(source, landing, search.Walk{Exclude: c.excluded().Strings()})
		}
	}
}

// landing returns where a copy puts a source. To rsync, "src/" is what the folder holds, and "src" the folder.
func (c *call) landing(source, dest word.Word) word.Word {
	switch name := source.AfterLast(":").Base(); {
	case name.Is("."), c.Name == "rsync" && source.HasSuffix("/"):
		return dest
	case dest.HasSuffix("/") || c.IsDir(dest) || c.Name == "rsync" && c.IsDir(source):
		return dest.Under(name)
	}
	return dest
}

func (c *call) scp() {
	sources, dest := argv.Parse(c.Args, "-c -D -F -i -J -l -o -P -S -X -pw").LastApart()
	mayBeRemote := dest.HasGap() && !dest.Contains("/") && !slices.ContainsFunc(sources, isRemote)
	c.copies(sources, dest, isRemote(dest) || mayBeRemote)
}

const rsyncValued = `-e -f -B -M -T --rsh --exclude --include --exclude-from --include-from --files-from --filter
	--rsync-path --port --bwlimit --timeout --chmod --chown --log-file --link-dest --compare-dest --copy-dest
	--backup-dir --suffix --temp-dir --partial-dir --password-file --max-size --min-size --max-delete --out-format
	--info --iconv --modify-window --compress-level`

func (c *call) rsync() {
	o := argv.Parse(c.Args, rsyncValued)
	sources, dest := o.LastApart()
	if o.DryRun("-n --dry-run") || o.Surely("--list-only --help") || dest.Empty() {
		return
	}
	// A variable is taken for a local folder unless something suggests otherwise.
	suggestsRemote := dest.StartsWithGap() && !slices.ContainsFunc(sources, isRemote) &&
		(o.Has("-e --rsh") || word.Like(dest.Lower(), "*host*|*remote*|*server*"))
	remote := isRemote(dest) || suggestsRemote
	c.copies(sources, dest, remote)
	// The other machine's shell runs this, so more than a program's path is a command there.
	if i := slices.IndexFunc(o.Operands, isRemote); i >= 0 && o.Value("--rsync-path").Contains(" ") {
		c.Run(c.Scope, word.List{word.Of("ssh"), o.Operands[i].Before(":"), o.Value("--rsync-path")}, shell.Stream{})
	}
	if o.HasLike("--del|--delete*") {
		targets := shell.Targets(effect.Path, dest.Doubt())
		if !remote {
			targets = c.PathTargets(dest)
			c.Replaces(dest)
		}
		c.Found(deletes, "deletes the files in "+dest.Brief()+" that the source lacks", targets...)
	}
	if o.Has("--remove-source-files --remove-sent-files") {
		c.Add(c.deletion("deletes, once copied,", sources.Map(doubtRemote)...))
	}
}

func doubtRemote(operand word.Word) word.Word {
	if isRemote(operand) {
		return operand.Doubt()
	}
	return operand
}

// A copier is a subcommand that copies between here and remote storage, from
// left to right.
type copier struct{ programs, sub, valued string }

var copiers = []copier{
	{"aws awslocal", "s3 cp|mv|sync", `--profile --region --endpoint-url --exclude --include --acl --storage-class --sse
		--sse-c --sse-c-key --content-type --cache-control --request-payer --output`},
	{"gsutil", "cp|mv|rsync", "-a -x -z -L -s"},
	{"gcloud", "storage cp|mv|rsync", "--project -x --exclude"},
	{"gcloud", "compute scp|copy-files", "--zone --project --port"},
	{"rclone", "copy|copyto|sync|move|moveto|bisync", `--config --exclude --include --filter --transfers --checkers
		--bwlimit --max-age --min-age --log-file --log-level --exclude-from --filter-from --drive-chunk-size`},
	{"s3cmd s4cmd s5cmd", "put|cp|mv|sync", "-c --config --exclude --include"},
	{"azcopy", "copy|cp|c|sync", "--include-pattern --exclude-pattern"},
	{"b2 ossutil coscli obsutil", "cp|sync", "--threads"},
	{"kubectl oc k", "cp|rsync", "-n -c --namespace --container --context"},
	{"gh", "codespace|cs cp", "-c --codespace -R --repo"},
	{"tsh", "scp", "-P --proxy --login"},
	{"unison", "", ""},
}

// copyByTable examines a copy, and reports whether the call is one.
func (c *call) copyByTable() bool {
	for _, cp := range copiers {
		if !c.Is(cp.programs) {
			continue
		}
		if args, ok := argv.After(c.Args, cp.sub); ok {
			c.copyToStorage(argv.Parse(args, cp.valued))
			return true
		}
	}
	return false
}

func (c *call) copyToStorage(o argv.Options) {
	if o.Surely("-n") && (c.Is("rclone s3cmd") || c.Name == "gsutil" && c.Args.Has("rsync")) {
		return
	}
	remote := func(operand word.Word) bool { // a pod is written namespace/pod:path
		return isRemote(operand) || c.Is("kubectl oc k") && operand.Contains(":")
	}
	emulated := c.Name == "awslocal" || isLoopback(hostOf(argv.ReadLine(c.Args).Value("--endpoint-url")))
	switch i := slices.IndexFunc(o.Operands, remote); {
	case i > 0 && !emulated:
		c.uploads(o.Operands[:i], word.Or(hostOf(o.Operands[i]), word.Of(c.Name)))
	case i < 0 && o.Operands.At(1).StartsWithGap() && c.Name != "rclone":
		c.uploads(o.Operands[:1], o.Operands[1])
	case i == 0 && len(o.Operands) == 2 && !remote(o.Operands[1]):
		c.copies(o.Operands[:1], o.Operands[1], false)
	}
}
