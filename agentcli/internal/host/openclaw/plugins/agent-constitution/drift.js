// Runs `agentcli drift run` when the agent has asked for it. OpenClaw lets a
// service start turns, and not the agent's own commands.
import { unlink } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { agentcli } from "./agentcli.js";

const LOOK_MS = 2000;

export async function start({ api, signal }) {
  const request = join(homedir(), ".agent-constitution", "drift-requested");
  // This Gateway's own command line, which need not be on its PATH.
  const program = [process.execPath, process.argv[1]].map((word) => `--host-program=${word}`);
  while (!signal.aborted) {
    try {
      await unlink(request);
      await agentcli(["drift", "run", "--host=openclaw", ...program], { signal });
    } catch (error) {
      if (error.syscall !== "unlink") api.logger.error(`agent-constitution: drift run: ${error.message}`);
    }
    await sleep(LOOK_MS, undefined, { ref: false });
  }
}
