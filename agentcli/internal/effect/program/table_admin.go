package program

// adminRules change the system's services, users, firewall or packages.
var adminRules = []rule{
	{"systemctl", "start|stop|restart|reload*|try-restart|enable|disable|reenable|mask|unmask|kill|daemon-re*|edit|" +
		"link|" +
		"isolate|set-*|reboot|poweroff|halt|suspend|hibernate !--user", administers},
	{"service rc-service invoke-rc.d", "* start|stop|restart|reload|force-reload", administers},
	{"update-rc.d rc-update chkconfig", "... add|del|delete|remove|defaults|enable|disable|on|off", administers},
	{"launchctl", "load|unload|bootstrap|bootout|enable|disable|kickstart|remove|reboot|config", administers},
	{"useradd userdel usermod adduser deluser groupadd groupdel groupmod addgroup delgroup gpasswd chpasswd", "",
		administers},
	{"visudo vipw sudoedit newusers", "!-c|--check", administers},
	{"passwd chsh chage", "!-S|-l|--list*|--status", administers},
	{"dscl", "-create|-delete|-append|-passwd|-merge", administers},
	{"sysadminctl dseditgroup", "-addUser|-deleteUser|-resetPasswordFor|-o=edit|-o=create|-o=delete", administers},
	{"iptables ip6tables ebtables", "-A|-I|-D|-R|-F|-X|-P|-N|--append|--insert|--delete|--flush|--policy", administers},
	{"iptables-restore ip6tables-restore", "", administers},
	{"nft", "add|insert|delete|flush|replace|create", administers},
	{"nft pfctl", "-f|-d|-e|-F !-n|-c", administers},
	{"ufw", "enable|disable|reset|allow|deny|reject|limit|delete|default|insert|route", administers},
	{"firewall-cmd", "--add-*|--remove-*|--set-*|--reload|--panic-on", administers},
	{"shutdown reboot halt poweroff telinit", "!--show", administers},
	{"mount", "* !-l", administers},
	{"umount swapoff mkswap insmod rmmod setenforce setsebool setcap grub-install update-grub update-initramfs", "",
		administers},
	{"modprobe swapon", "* !-n|-c|--show*", administers},
	{"sysctl", "-w|-p|--write|--system", administers},
	{"sysctl nvram", "*=*", administers},
	{"hostnamectl timedatectl localectl", "set-*", administers},
	{"ip", "a|addr*|r|route|l|link|rule add|del*|set|flush|replace|change", administers},
	{"route", "add|del*|flush", administers},
	{"csrutil fdesetup", "enable|disable|clear", administers},
	{"spctl", "--master-*|--global-*|--add|--disable", administers},
	{"networksetup systemsetup", "-set*", administers},
	{"update-alternatives", "--set|--install|--remove*|--config", administers},
	{"softwareupdate", "-i|--install", administers},
	{"installer", "-pkg", administers},
	{systemInstallers, "install|add|in|reinstall|remove|rm|del|purge|erase|autoremove|*upgrade !-s|--simulate " +
		"!status|log", administers},
	{"dpkg", "-i|-r|-P|--install|--remove|--purge|--configure", administers},
	{"rpm", "-i|-U|-e|--install|--upgrade|--erase !-q", administers},
	{"pacman yay paru", "-S|-R|-U|--sync|--remove|--upgrade !-Ss|-Si|-Sl|-Sg|--search|--info|-Q|-h|-p|--print", administers},
	{"nixos-rebuild darwin-rebuild", "switch|boot", administers},

	{"dpkg rpm", "* -i|--install !-q", installs},
	{"pacman yay paru", "* -S|-U|--sync !-Ss|-Si|-Sl|-Sg|--search|--info", installs},
	{"nix-env", "-i|-iA|--install", installs},
	{"code cursor codium", "--install-extension", installs},
	{"go", "run *@*", installs},
	{"npm pnpm yarn bun", "create|init * !-w|--workspace|--scope", installs},
}

// remoteRules run a command on another machine, in ways that no wrapper describes.
var remoteRules = []rule{
	{"ansible ansible-playbook", "* !-C|--check|--syntax-check|--list-*|--version !localhost|127.0.0.1", reaches},
	{"salt salt-ssh", "* *.*", reaches},
	{"aws", "ssm send-command|start-session|start-automation-execution", reaches},
	{"aws", "ec2-instance-connect ssh", reaches},
	{"az azure", "vm|vmss run-command invoke|create", reaches},
	{"az azure", "container|containerapp|webapp exec|ssh", reaches},
	{"az azure", "aks command invoke", reaches},
	{"az azure", "ssh vm|arc", reaches},
	{"gh", "codespace|cs ssh", reaches},
	{"cf eb railway render doctl hcloud bosh juju okteto coder", "... ssh", reaches},
	{"kubectl oc k", "attach -i|--stdin", reaches},
	{"nomad", "... exec", reaches},
	{"kamal", "app|server|accessory exec", reaches},
	{"fab", "-H|--hosts", reaches},
	{"bolt", "command|script|task run", reaches},
	{"invoke-command enter-pssession", "-ComputerName|-Session|-HostName", reaches},
	{"psexec winrs evil-winrm", "", reaches},
}

// accessRules change who can reach something.
var accessRules = []rule{
	{"gh glab", "repo edit|update --visibility|--public|--private", grants},
	{"gh glab", "repo create --public", grants},
	{"gh glab", "repo transfer", grants},
	{"gh glab", "repo deploy-key add|delete", grants},
	{"gh glab", "secret set|delete|remove", grants},
	{"gh glab", "ssh-key|gpg-key|deploy-key add|delete", grants},
	{"gh", "codespace|cs ports visibility", grants},
	{"glab", "token create|revoke|rotate", grants},
	{"aws", "... help $", harmless},
	{"aws", "iam|sso-admin|identitystore " + accessVerbs, grants},
	{"aws", "* put-*-policy|put-*policy|delete-*-policy|put-*-acl|*t-public-access-block|delete-public-access-block|" +
		"add-permission|remove-permission|set-*-policy|*-security-group-*gress|modify-security-group-rules|" +
		"create-grant|" +
		"revoke-grant|import-key-pair|create-key-pair|create-access-entry|associate-access-policy !get-*|describe-*|" +
		"autoscaling", grants},
	{"aws", "secretsmanager create-*|put-*|update-*|rotate-*|delete-*", grants},
	{"aws", "ssm put-parameter --type=SecureString", grants},
	{"aws", "--acl=public*|--acl=authenticated-read|--publicly-accessible|--grants|--launch-permission", grants},
	{"aws", "s3 presign", grants},
	{"gcloud bq", "... add-iam-policy-binding|remove-iam-policy-binding|set-iam-policy", grants},
	{"gcloud", "... iam|firewall-rules|secrets|ssh-keys|api-keys|users ... create|delete|update|add|remove|" +
		"set-password|" +
		"disable|enable|destroy", grants},
	{"gcloud", "--allow-unauthenticated|--authorized-networks", grants},
	{"gsutil", "iam|acl|defacl ch|set", grants},
	{"az azure", "role assignment|definition create|delete|update", grants},
	{"az azure", "ad ... create*|delete|reset|add|remove|grant|admin-consent", grants},
	{"az azure", "keyvault ... set|set-policy|delete-policy|import", grants},
	{"az azure", "... nsg|firewall-rule|network-rule ... create|update|delete|add|remove", grants},
	{"az azure", "... set-permission|open-port", grants},
	{"kubectl oc k", "create|delete|edit|patch secret*|*rolebinding*|role*|clusterrole*|serviceaccount*|sa|token",
		grants},
	{"kubectl oc k", "certificate approve", grants},
	{"oc", "... policy add-*|remove-*", grants},
	{"vault bao", "policy|token|auth|kv|secrets write|create|put|patch|enable|disable|revoke|delete", grants},
	{"wrangler fly flyctl supabase doppler infisical modal sst docker",
		"secret|secrets put|set|unset|import|create|bulk|delete|rm", grants},
	{"firebase", "functions:secrets:set|functions:secrets:destroy", grants},
	{"vercel vc", "env add|rm|remove|update", grants},
	{"vercel vc", "teams invite", grants},
	{"netlify ntl", "env:set|env:unset|env:import", grants},
	{"heroku", "config:set|config:unset|access:add|access:remove|access:update|members:add|members:remove|keys:add|" +
		"keys:remove|apps:transfer|authorizations:create", grants},
	{"npm pnpm yarn", "owner|access|token|team|org add|rm|remove|set|grant|revoke|public|restricted|create", grants},
	{"cargo gem", "owner -a|-r|--add|--remove", grants},
	{"mc mcli", "anonymous|policy set*", grants},
	{"s3cmd", "setacl|setpolicy", grants},
	{"rclone", "link", grants},
	{"gdrive gog gws", "... share|unshare", grants},
	{"doctl", "compute ssh-key|firewall create|import|add-*|remove-*|update|delete", grants},
	{"createuser dropuser htpasswd smbpasswd ssh-copy-id chpasswd", "!-n|-nb", grants},
	{"passwd", "!-S|--status", grants},
	{"usermod gpasswd", "-G|-a|-d|-p|-L|-U|--groups|--append|--add", grants},
	{"ufw", "allow|disable|reset", grants},
	{"firewall-cmd", "--add-port*|--add-service*|--add-source*", grants},

	// Tunnels.
	{"ngrok", "http|tcp|tls|start", grants},
	{"cloudflared", "tunnel --url|--hello-world", grants},
	{"cloudflared", "tunnel run|route|create", grants},
	{"tailscale", "funnel|serve * !status|reset|off", grants},
	{"lt localtunnel", "-p|--port", grants},
	{"bore zrok devtunnel upterm expose loophole chisel", "local|share|host|http|client|server", grants},
	{"frpc gotty tmate tunnelmole tmole pagekite pagekite.py", "!verify|completion|status", grants},
	{"code", "tunnel !status|kill|user", grants},
}

const accessVerbs = "add-*|attach-*|change-*|create-*|deactivate-*|delete-*|detach-*|put-*|remove-*|set-*|update-*|" +
	"upload-*"

// migrationRules change a database's rows or schema.
var migrationRules = []rule{
	{"prisma", "migrate deploy|dev|reset|resolve !--create-only", migrates},
	{"prisma", "db push|seed", migrates},
	{"drizzle-kit", "push|push:*|migrate", migrates},
	{"drizzle-kit", "push|push:*", harmless}, // It is no release.
	{"rails rake", "... db:migrate|db:migrate:*|db:rollback|db:seed*|db:setup|db:prepare|db:create*|db:drop*|db:reset|" +
		"db:purge|db:schema:load|db:truncate_all !db:migrate:status", migrates},
	{"manage.py django-admin django", "migrate|flush|loaddata|reset_db !--plan|--check", migrates},
	{"alembic", "upgrade|downgrade|stamp !--sql", migrates},
	{"flask", "db upgrade|downgrade|stamp !--sql", migrates},
	{"artisan", "migrate|migrate:*|db:seed|db:wipe !migrate:status !--pretend", migrates},
	{"console", "doctrine:migrations:migrate|doctrine:*:drop|doctrine:schema:update|doctrine:fixtures:load", migrates},
	{"knex", "migrate:latest|migrate:up|migrate:down|migrate:rollback|seed:run", migrates},
	{"sequelize sequelize-cli", "db:* !db:migrate:status", migrates},
	{"typeorm mikro-orm", "migration:run|migration:revert|migration:up|migration:down|schema:sync|schema:drop", migrates},
	{"flyway liquibase", "migrate|clean|repair|baseline|undo|update|rollback*|dropAll|drop-all", migrates},
	{"goose dbmate migrate sql-migrate node-pg-migrate db-migrate", "... up|up-to|down|down-to|redo|reset|drop|" +
		"rollback|migrate|force|goto", migrates},
	{"diesel sqlx sea-orm-cli", "migration|migrate|database run|revert|redo|reset|drop|setup|up|down|fresh", migrates},
	{"atlas", "schema|migrate apply|clean|down", migrates},
	{"sqitch", "deploy|revert|rebase", migrates},
	{"mix", "ecto.migrate|ecto.rollback|ecto.drop|ecto.reset|ecto.setup|ecto.create", migrates},
	{"dotnet", "ef database update|drop", migrates},
	{"supabase", "db push !--local", migrates},
	{"supabase", "db|migration reset|up --linked|--db-url", migrates},
	{"wrangler", "d1 migrations apply --remote", migrates},
	{"hasura", "migrate|seed apply", migrates},
	{"heroku", "pg:reset|pg:push|pg:copy|pg:backups:restore", migrates},
	{"wp", "db import|drop|reset|clean", migrates},
	{"wp", "search-replace", migrates},
	{"firebase", "database:set|database:update|database:push|database:remove|firestore:delete", migrates},
	{"aws", "dynamodb put-item|update-*|delete-*|batch-write-item|transact-write-items|create-table", migrates},
	{"bq", "load|rm|mk|update|insert|cp", migrates},
	{"createdb dropdb mysqlimport mongoimport mongorestore pgloader", "", migrates},
	{"pg_restore", "-d|--dbname", migrates},
	{"mysqladmin mariadb-admin", "... create|drop", migrates},
	{"npm pnpm yarn bun " + taskRunners, "... " + migrationTasks, migrates},
}

const migrationTasks = "migrate|migrate:up|migrate:down|migrate:deploy|migrate:prod*|migrate-up|migrate-down|" +
	"db:migrate|" +
	"db:migrate:prod*|db:push|db:seed|db:reset|db:drop|db:rollback|db-migrate|migration:run"
