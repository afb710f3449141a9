package program

const containerFlags = `-a -c -e -h -l -m -p -u -v -w --add-host --annotation --attach --cap-add --cap-drop --cgroupns
	--cidfile --cpu-shares --cpus --cpuset-cpus --detach-keys --device --dns --entrypoint --env --env-file --expose
	--gpus --group-add --health-cmd --health-interval --health-retries --health-timeout --hostname --index --ip --ipc
	--label --link --log-driver --log-opt --memory --memory-swap --mount --name --net --network --network-alias --pid
	--pids-limit --platform --pod --publish --pull --restart --runtime --security-opt --shm-size --stop-signal
	--stop-timeout --sysctl --tmpfs --ulimit --user --userns --volume --volumes-from --workdir`

const uvFlags = "-p -w --python --with --with-requirements --from --project --package --extra --group --env-file " +
	"--index --index-url --spec"

var wrappers = []wrapper{
	{programs: "sudo", valued: "-u -g -p -C -h -r -t -T -U -R --user --group --prompt --host", chdir: "-D --chdir",
		inert: "-l -v -K --list", style: asRoot | newUser},
	{programs: "doas pkexec run0", valued: "-u -C --user", style: asRoot | newUser},
	{programs: "gosu su-exec setuidgid", skip: 1, style: newUser},
	{programs: "runuser", sub: "-u|--user", valued: "-u -g --user", style: asRoot | newUser},
	{programs: "su runuser", valued: "-s -g --shell", skip: 1, script: "-c --command",
		style: asRoot | newUser | scriptOnly | startsShell},
	{programs: "sg", skip: 1, script: "-c", style: joins},
	{programs: "command builtin", inert: "-v -V"},
	{programs: "exec", valued: "-a"},
	{programs: "time", valued: "-f -o --format --output"},
	{programs: "nohup setsid unbuffer chronic ifne eatmydata fakeroot busybox toybox noglob nocorrect arch torsocks " +
		"tsocks valgrind catchsegv dumb-init tini winpty shx cross-env cross-env-shell dbus-run-session optirun " +
		"prime-run gamemoderun firejail linux32 linux64 rlwrap daemonize faketty ptyrun"},
	{programs: "caffeinate", valued: "-t -w"},
	{programs: "proxychains proxychains4", valued: "-f"},
	{programs: "nice ionice", valued: "-n -c --adjustment --class --classdata", inert: "-p"},
	{programs: "stdbuf", valued: "-i -o -e"},
	{programs: "cpulimit trickle", valued: "-l -u -d --limit"},
	{programs: "timeout", valued: "-s -k --signal --kill-after", skip: 1},
	{programs: "taskset chrt faketime setarch envdir chpst", skip: 1, inert: "-p"},
	{programs: "flock", valued: "-w -E --timeout --wait", skip: 1, script: "-c --command"},
	{programs: "strace ltrace dtruss", valued: "-e -o -p -s -u -E -P -a"},
	{programs: "perf", sub: "stat|record|trace", valued: "-e -o -p -F -r"},
	{programs: "numactl prlimit setpriv unshare systemd-inhibit", valued: "-N -m -C"},
	{programs: "systemd-run", valued: "-u -p -E --unit --property --uid --on-calendar --on-active",
		style: newUser | anywhere},
	{programs: "xvfb-run", valued: "-n -s -e -f --server-args"},
	{programs: "sshpass", valued: "-p -f -d -P"},
	{programs: "retry", valued: "-t -d --times --delay"},
	{programs: "watch", valued: "-n --interval", style: joins},
	{programs: "watchexec", valued: "-e -w -i -f --exts --watch --ignore --filter", style: joins},
	{programs: "entr", style: joins},
	{programs: "nodemon", script: "-x --exec", style: scriptOnly},
	{programs: "script", sub: "-c|--command", script: "-c --command", style: scriptOnly},
	{programs: "script", valued: "-t -F?", skip: 1, style: startsShell}, // as BSD's takes a command
	{programs: "sandbox-exec", valued: "-f -n -p -D"},
	{programs: "launchctl", sub: "asuser|bsexec", skip: 1},
	{programs: "launchctl", sub: "submit", valued: "-l -o -e", style: afterDashes | anywhere},
	{programs: "repeat", skip: 1},
	{programs: "hyperfine concurrently", valued: "-w -r -n -c -m --warmup --runs --names --export-json " +
		"--export-markdown", style: eachOperand},
	{programs: "nix", sub: "develop|shell", style: afterCommandFlag},
	{programs: "nix-shell", valued: "-p -I", script: "--run --command", style: scriptOnly},

	// Package runners and environments.
	{programs: "npx bunx pnpx", valued: "-p -w --package --workspace", script: "-c --call", style: packaged},
	{programs: "uvx", valued: uvFlags, style: packaged},
	{programs: "uv", sub: "tool run", valued: uvFlags, style: packaged},
	{programs: "uv pipx", sub: "run", valued: uvFlags, chdir: "--directory", style: packaged},
	{programs: "poetry pipenv pdm rye pixi hatch", sub: "run", valued: "-e --environment"},
	{programs: "conda mamba micromamba", sub: "run", valued: "-n -p --name --prefix", chdir: "--cwd"},
	{programs: "bundle bundler rbenv pyenv nodenv asdf composer cabal stack opam carton", sub: "exec"},
	{programs: "direnv nvm", sub: "exec", skip: 1},
	{programs: "mise rtx fnm aws-vault chamber", sub: "exec|x", skip: 1, style: afterDashes},
	{programs: "doppler op infisical dotenvx railway devbox", sub: "run",
		valued: "-p -c -f --project --config --env-file", script: "--command", style: afterDashes},
	{programs: "dotenv env-cmd", valued: "-e -f -v", style: afterDashes},
	{programs: "xcrun", valued: "--sdk -sdk"},
	{programs: "cmake", sub: "-E !remove*"},
	{programs: "lerna", sub: "exec", valued: "--scope", style: afterDashes | anywhere},

	// Containers and other machines.
	{programs: "docker podman nerdctl finch", sub: "exec", valued: containerFlags, skip: 1, style: remote},
	{programs: "docker podman nerdctl finch", sub: "run", valued: containerFlags, skip: 1, style: remote | packaged},
	{programs: "docker podman nerdctl finch", sub: "container|compose exec|run", valued: containerFlags, skip: 1,
		style: remote},
	{programs: "docker-compose podman-compose", sub: "exec|run", valued: containerFlags, skip: 1, style: remote},
	{programs: "kubectl oc k", sub: "exec|rsh|run|debug", valued: "-n -c -f --namespace --container --context " +
		"--image --restart --env", skip: 1, style: remote | distant | afterDashes | sendsInput | ruled},
	{programs: "lxc incus multipass", sub: "exec", skip: 1, style: remote | afterDashes},
	{programs: "singularity apptainer", sub: "exec", valued: "-B --bind", skip: 1, style: remote},
	{programs: "chroot", skip: 1, style: remote | startsShell},
	{programs: "nsenter", valued: "-t --target", style: remote},
	{programs: "ip", sub: "netns exec", skip: 1},
	{programs: "wsl", valued: "-d -u", style: remote | joins},
	{programs: "adb", sub: "shell", style: remote | distant | joins},
	{programs: "heroku", sub: "run", valued: "-a -r --app --remote", style: remote | distant | joins},
	{programs: "vagrant", sub: "ssh", script: "-c --command", style: remote | scriptOnly},
	{programs: "gcloud", sub: "compute ssh --command", script: "--command", style: remote | distant | scriptOnly},
	{programs: "gcloud", sub: "compute ssh", valued: "--zone --project", skip: 1,
		style: remote | distant | afterDashes | joins | startsShell},
	{programs: "tsh tailscale", sub: "ssh", valued: "-l -p --login --proxy --cluster", skip: 1,
		style: remote | distant | joins},
	{programs: "minikube", sub: "ssh", style: remote | joins},
	{programs: "fly flyctl", sub: "ssh console", script: "-C --command", style: remote | distant | scriptOnly},
	{programs: "aws", sub: "ecs execute-command", script: "--command", style: remote | distant | scriptOnly},
	{programs: "pssh parallel-ssh pdsh clush", valued: "-h -H -l -w -p -t -g", style: remote | distant | joins},
	{programs: "ansible", sub: "-a|--args !-m=file|-m=copy|-m=apt|-m=yum|-m=service|-m=user|-m=setup|-m=debug",
		script: "-a --args", style: remote | distant | scriptOnly},

	// Other names for a program.
	{programs: "microk8s k3s k0s minikube", sub: "kubectl", runs: "kubectl"},
	{programs: "manage.py django-admin", sub: "shell|shell_plus", runs: "python"},
	{programs: "manage.py django-admin rails", sub: "dbshell|dbconsole", runs: "psql"},
	{programs: "rails", sub: "runner|r !*.rb", runs: "ruby -e"},
	{programs: "rails", sub: "runner|r", runs: "ruby"},
	{programs: "artisan", sub: "tinker", runs: "php"},
	{programs: "heroku", sub: "pg:psql", runs: "psql"},
	{programs: "wp", sub: "db query", runs: "mysql"},
	{programs: "wrangler", sub: "d1 execute", runs: "sqlite"},
	{programs: "prisma", sub: "db execute", runs: "psql"},
	{programs: "aws", sub: "rds-data|redshift-data|athena execute-statement|start-query-execution", runs: "psql"},
	{programs: "gcloud", sub: "spanner databases execute-sql", runs: "psql"},
	{programs: "openssl", sub: "s_client", runs: "nc"},
	{programs: "kubecolor", runs: "kubectl"},
	{programs: "yadm", runs: "git"},
}
