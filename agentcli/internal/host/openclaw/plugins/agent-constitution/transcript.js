// OpenClaw records a call made through tool_call with the parameters that it really
// ran with, and with its result as it was before any middleware. After a vault fill
// both hold the values, and this keeps them out of OpenClaw's database.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { agentcliSync } from "./agentcli.js";

const NESTED_CALL = "openclaw.nested-tool.v1";
const LIMIT_MS = 5000;

// This hook cannot wait, so agentcli holds up the whole Gateway. It is run only while a fill lasts.
const filling = () => existsSync(join(homedir(), ".agent-constitution", "fill"));

function beforeMessageWrite({ message }) {
  if (message?.customType !== NESTED_CALL || !filling()) return undefined;
  try {
    const { toolName, input, result } = message.details;
    const event = JSON.stringify({ event: "tool_result", toolName, result: { input, result } });
    const answer = JSON.parse(agentcliSync(["hook", "openclaw"], { input: event, timeoutMs: LIMIT_MS }));
    if (answer.block) return { block: true };
    return { message: { ...message, details: { ...message.details, ...answer.result } } };
  } catch {
    // The record is only for display, and OpenClaw would store it after a throw.
    return { block: true };
  }
}

export function guardTranscripts(api) {
  api.on("before_message_write", beforeMessageWrite);
  // Trajectory capture stores the same results, has no hook, and cannot be stopped once a run has begun.
  process.env.OPENCLAW_TRAJECTORY ??= "0";
}
