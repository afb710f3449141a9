// Runs agentcli, where all the logic is. Setup writes its path here.
import { execFileSync, spawn } from "node:child_process";

const BINARY = "agentcli";

/**
 * Runs agentcli with args, and resolves to what it printed. Rejects if it cannot
 * be started, is stopped by timeoutMs or signal, or exits with anything but 0.
 */
export function agentcli(args, { input = "", timeoutMs, signal } = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(BINARY, args, { signal });
    const timer =
      timeoutMs &&
      setTimeout(() => {
        child.kill("SIGKILL");
        reject(new Error("agentcli did not answer in time"));
      }, timeoutMs);
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
    }
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      if (code === 0) resolve(output);
      else reject(new Error(output.stderr.trim() || `agentcli ended with status ${code}`));
    });
    // A child that exits without reading is reported by its status.
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Is agentcli for a hook that cannot wait. Returns stdout. */
export function agentcliSync(args, { input, timeoutMs }) {
  const limits = { timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: Infinity };
  return execFileSync(BINARY, args, { input, encoding: "utf8", stdio: "pipe", ...limits });
}
