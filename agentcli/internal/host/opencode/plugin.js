// Passes OpenCode's events to `agentcli hook opencode`, and its answers back.
// agentcli writes this file. Nothing here may throw while loading: OpenCode
// would start without the gate, and say nothing.
import { execFile } from "node:child_process";

const COMMAND = ["agentcli"];

// agentcli gives up well before.
const HOLD_MS = 300_000;
const QUICK_MS = 30_000;

const FAULT = "Agent Constitution could not run. Ask the owner to run `agentcli doctor`.";

// Resolves to agentcli's answer, or to nothing if it failed in any way.
async function send(event, options) {
  try {
    const stdout = await new Promise((resolve, reject) => {
      const done = (error, output) => (error ? reject(error) : resolve(output));
      const child = execFile(COMMAND[0], COMMAND.slice(1), { maxBuffer: 1 << 24, ...options }, done);
      // A child that exits without reading is reported by its status.
      child.stdin.on("error", () => {}).end(JSON.stringify(event));
    });
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}

export const AgentConstitution = async ({ directory }) => {
  // A hook is not told when the user stops the turn, and its request would stay on the phone.
  const held = new Map();
  // Every request to the model needs the rules, but fetching them once a prompt spares the relay.
  const rules = new Map();

  return {
    async "tool.execute.before"(input, output) {
      const stop = new AbortController();
      held.set(stop, input.sessionID);
      const event = { hook: "tool.execute.before", directory, input, output };
      const answer = await send(event, { timeout: HOLD_MS, signal: stop.signal });
      held.delete(stop);
      if (answer?.allow !== true) throw new Error(answer?.reason || FAULT);
    },

    async "chat.message"({ sessionID }) {
      rules.delete(sessionID);
    },

    async "experimental.chat.system.transform"({ sessionID }, output) {
      const event = { hook: "experimental.chat.system.transform", directory, input: { sessionID } };
      const answer = rules.get(sessionID) ?? (await send(event, { timeout: QUICK_MS }));
      if (sessionID) rules.set(sessionID, answer);
      const text = answer ? answer.context : FAULT;
      if (text) output.system.push(text);
    },

    async event({ event }) {
      if (event.type !== "session.idle") return;
      rules.delete(event.properties.sessionID);
      for (const [stop, session] of held) {
        if (session === event.properties.sessionID) stop.abort();
      }
    },
  };
};
