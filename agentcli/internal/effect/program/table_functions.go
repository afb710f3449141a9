package program

import "github.com/agentconstitution/agent-constitution/agentcli/internal/effect"

// An action is what a function does: an effect, or one of the kinds below,
// which depend on its arguments.
type action effect.Effect

const (
	removesFile action = "removes a file"
	writesFile  action = "writes a file"
	readsFile   action = "reads a file"
	changesRows action = "changes rows"
	removesRows action = "removes rows"
	runsCommand action = "runs a command"
	runsCode    action = "runs code"
	runsSQL     action = "runs SQL"
	callsHTTP   action = "calls HTTP"
)

// A function is one that inline code may call. The first line that fits is used.
type function struct {
	// languages is "" for all. "node" stands for every JavaScript runtime.
	languages string
	// names are patterns for the dotted name, in which "::" and "->" are dots.
	names string
	// needs lists words of which the code must mention one, or is "".
	needs string
	does  action
}

var functions = []function{
	{"python", "os.remove|os.removedirs|os.truncate|*.rmtree|rmtree|*.unlink|unlink|*.rmdir|rmdir|*send2trash", "",
		removesFile},
	{"python", "remove|removedirs", "os", removesFile},
	{"python", ".remove", "__import__", removesFile},
	{"python", "sftp.remove|ftp.delete|ftp.rmd", "", action(deletes)},
	{"node", "*rmSync|*unlinkSync|*rmdirSync|*.rm|rm|*.unlink|unlink|*.rmdir|rmdir|*rimraf*|*removeSync|*emptyDir*|" +
		"Deno.remove|fs.remove|fse.remove|*truncateSync|fs.truncate", "", removesFile},
	{"node", "remove|.remove", "fs-extra", removesFile},
	{"perl php", "unlink|rmdir|*rmtree|*remove_tree", "", removesFile},
	{"ruby", "FileUtils.rm*|FileUtils.remove*|File.delete|File.unlink|File.truncate|Dir.rmdir|Dir.delete|Dir.unlink|" +
		"*.rmtree|*.unlink", "", removesFile},
	{"lua rscript julia", "os.remove|unlink|file.remove|rm", "", removesFile},
	{"php", "array_map|array_walk", "unlink rmdir", action(deletes)},

	{"python", "os.system|os.popen|os.exec*|os.spawn*|subprocess.run|subprocess.call|subprocess.get*output|" +
		"*create_subprocess_*|sp.run|sp.call|*.check_output|*.check_call|*.Popen|pty.spawn|*.exec_command", "",
		runsCommand},
	{"python", "run|call|check_call|check_output|Popen|getoutput", "subprocess", runsCommand},
	{"python", "system|.system|popen|.popen", "os", runsCommand},
	{"node", "*execSync|*execFileSync|*spawnSync|*execFile|*execaSync|execa", "", runsCommand},
	{"node", "exec|.exec|cp.exec|child_process.exec|*spawn", "child_process", runsCommand},
	{"perl ruby php awk rscript", "system|exec|shell_exec|passthru|popen|IO.popen|Kernel.system|Open3.*", "",
		runsCommand},
	{"lua", "os.execute|io.popen", "", runsCommand},
	{"python", "exec", "", runsCode},
	{"python node perl ruby php", "eval", "urlopen requests b64decode base64 atob fetch http decode_base64 " +
		"file_get_contents environ process.env ENV", runsCode},

	{"", "*.execute|*.executescript|*.executemany|*.exec|*.query|*.prepare|*.run|*.sql|*.do|*executeRaw*", "", runsSQL},
	{"", "*.dropDatabase|*.drop_database|*.drop_collection|*.drop_all|*.dropIndex*|*.dropUser|*.deleteMany|" +
		"*.deleteOne|*.delete_many|*.delete_one|*.findOneAndDelete|*.flushall|*.flushdb|*.flushAll|*.destroy_all|" +
		"*.delete_all", "", removesRows},
	{"", "*.insertOne|*.insertMany|*.updateOne|*.updateMany|*.replaceOne|*.insert_one|*.insert_many|*.update_one|" +
		"*.update_many|*.bulkWrite|*.findOneAndUpdate|*.update_all", "", changesRows},
	{"node", "db.*.drop|db.*.remove|.drop|.remove", "db.", removesRows},
	{"node python", "*.drop", "db. pymongo MongoClient", removesRows},
	{"python", "*.delete", "objects session boto3 redis Redis", action(deletes)},
	{"python", "*.prune|*.remove", "docker.from_env DockerClient", action(deletes)},
	{"php", "*.truncate|*.delete|*.forceDelete|*.destroy|Schema.drop*", "", action(deletes)},
	{"ruby", "*.destroy|*.destroy_by|*.delete_by|*.drop_table", "", action(deletes)},
	{"", "*.delete_*|*.terminate_instances|*DeleteObject*|*.deleteObject*", "boto3 aws google azure kubernetes",
		action(deletes)},

	{"", "*.sendmail|*.sendMail|*.send_email|*.send_raw_email|*send_mail|*.deliver|*.deliver_now|*.deliver_later",
		"", action(mails)},
	{"", "*.send_message|*.send|Net.SMTP.*", "smtplib yagmail sendgrid Net::SMTP MIME::Lite resend", action(mails)},
	{"php", "mail", "", action(mails)},
	{"", "*.chat_postMessage|*.chat.postMessage|*.sendMessage", "", action(messages)},
	{"", "*.messages.create|*.calls.create", "twilio", action(messages)},
	{"", "*.create_tweet|*.update_status|*.status_post|*.toot|*.send_post", "", action(posts)},
	{"", "*.PaymentIntent.create|*.Charge.create|*.paymentIntents.create|*.charges.create", "", action(buys)},
	{"", "*.upload_file*|*.put_object|*.putObject|*.upload_from_file*|*.upload_blob|*.upload_folder|*.storbinary|" +
		"*.storlines|*sftp.put|*scp.put|*.fput_object", "", action(uploads)},
	{"", "*.push_to_hub", "", action(uploads)},
	{"python", ".put", "paramiko", action(uploads)},
	{"python", "*.push", "git", action(pushes)},
	{"node", ".push|git.push|*.pushTags", "simple-git isomorphic-git", action(pushes)},
	{"python", "*.set_light|*.set_group|*.run_scene|*.turn_on|*.turn_off", "phue kasa tinytuya yeelight pywizlight",
		action(operates)},
	{"", "requests.*|httpx.*|axios*|fetch|*urlopen|*.Request|Request|session.post|session.put|session.delete", "",
		callsHTTP},

	{"", "*readFile*|*createReadStream|*readTextFile*|Bun.file|*.read_text|*.read_bytes|*.read_csv|file_get_contents|" +
		"readfile|File.read*|IO.read*|File.foreach|load_dotenv|dotenv_values|*.dotenv_values", "", readsFile},
	{"", "open|*.open|fopen|*.write_text|*.write_bytes|*openSync|Bun.write|*createWriteStream|*writeFile*|" +
		"*appendFile*|*writeTextFile*|*.rename*|rename|os.replace|shutil.move|shutil.copy*|*copyFile*|*chmod*|" +
		"file_put_contents|File.write|FileUtils.cp*|FileUtils.mv|FileUtils.touch|FileUtils.ln*", "", writesFile},
}
