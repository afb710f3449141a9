const NAMES = new Map([
  ["claude-code", "Claude Code"],
  ["openclaw", "OpenClaw"],
  ["codex", "Codex"],
  ["gemini", "Gemini CLI"],
  ["opencode", "OpenCode"],
  ["copilot", "Copilot CLI"],
  ["cursor", "Cursor"],
]);

/** What a host is called by its makers. One that this app does not know keeps the agent's word for it. */
export const hostName = (host: string) => NAMES.get(host) ?? host;
