// Passes OpenClaw's events to `agentcli hook openclaw`, and its answers back.
// Nothing here may throw while loading: OpenClaw would start without the gate.
import { agentcli } from "./agentcli.js";
import { guardTranscripts } from "./transcript.js";

// OpenClaw ends a run that is held much longer. agentcli gives up well before.
const HOLD_MS = 300_000;
const QUICK_MS = 15_000;
const TICK_MS = 30_000;

const fault = (error) =>
  `Agent Constitution could not run (${error.message}). Ask the owner to run \`agentcli doctor\`.`;

async function send(api, event, timeoutMs, signal) {
  const input = JSON.stringify(event);
  const { stdout } = await agentcli(["hook", "openclaw"], { input, timeoutMs, signal });
  const { warning, ...answer } = JSON.parse(stdout);
  if (warning) api.logger.warn(`agent-constitution: ${warning}`);
  return answer;
}

// Tool events do not say where the agent works.
function workspaceOf(api, ctx) {
  if (!ctx?.agentId) return undefined;
  return api.runtime.agent.resolveAgentWorkspaceDir(api.config, ctx.agentId);
}

async function beforePrompt(api, ctx) {
  try {
    const event = { event: "before_prompt_build", sessionId: ctx?.sessionId, cwd: ctx?.workspaceDir };
    return await send(api, event, QUICK_MS);
  } catch (error) {
    api.logger.error(fault(error));
    return { prependSystemContext: fault(error) };
  }
}

async function beforeToolCall(api, { toolName, toolKind, params }, ctx) {
  try {
    const call = { toolName, toolKind, params, sessionId: ctx?.sessionId, cwd: workspaceOf(api, ctx) };
    return await send(api, { event: "before_tool_call", ...call }, HOLD_MS - 10_000, ctx?.abortSignal);
  } catch (error) {
    return { block: true, blockReason: `${fault(error)} The call was blocked: do not try another way.` };
  }
}

// The result may hold a released secret, so one that was not checked is withheld.
async function afterToolCall(api, { toolName, result, cwd }, ctx) {
  let reason;
  try {
    const event = { event: "tool_result", toolName, result, sessionId: ctx?.sessionId, cwd };
    const answer = await send(api, event, QUICK_MS);
    if (!answer.block) return { result: answer.result ?? result };
    reason = answer.blockReason;
  } catch (error) {
    reason = fault(error);
  }
  const content = [{ type: "text", text: `The tool's result is withheld. ${reason}` }];
  return { result: { content, details: { status: "error" } } };
}

// A tick shows doctor that the plugin is loaded, and starts a heartbeat when one is due.
function service(api) {
  let running;
  const complain = (error) => api.logger.error(`agent-constitution: ${error.message}`);
  return {
    id: "agent-constitution",
    start(ctx) {
      running?.abort();
      running = new AbortController();
      const { signal } = running;
      const tick = () => send(api, { event: "tick" }, QUICK_MS).catch(complain);
      const timer = setInterval(tick, TICK_MS).unref();
      signal.addEventListener("abort", () => clearInterval(timer));
      tick();
      import("./drift.js").then((drift) => drift.start({ api, ctx, signal })).catch(complain);
    },
    stop: () => running?.abort(),
  };
}

export default {
  id: "agent-constitution",
  name: "Agent Constitution",
  register(api) {
    // A failure keeps the hooks before it. The service is last, so doctor then sees no tick.
    try {
      api.on("before_tool_call", (event, ctx) => beforeToolCall(api, event, ctx), { timeoutMs: HOLD_MS });
      api.on("before_prompt_build", (_, ctx) => beforePrompt(api, ctx), { timeoutMs: 2 * QUICK_MS });
      api.registerAgentToolResultMiddleware((event, ctx) => afterToolCall(api, event, ctx), {
        runtimes: ["openclaw", "codex"],
      });
      guardTranscripts(api);
      api.registerService(service(api));
    } catch (error) {
      api.logger?.error(`agent-constitution is only partly loaded: ${error.message}`);
    }
  },
};
