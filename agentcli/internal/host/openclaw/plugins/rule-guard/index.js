// Injects the active Markdown rules before every turn, and does nothing else.
// `agentcli guard` reads the file afresh each time.
import { agentcli } from "./agentcli.js";

export default {
  id: "rule-guard",
  name: "Rule Guard",
  register(api) {
    let lastCause;
    const explain = (cause) => {
      if (cause && cause !== lastCause) api.logger.warn(`rule-guard: ${cause}`);
      lastCause = cause;
    };
    const inject = async () => {
      try {
        const settings = JSON.stringify(api.pluginConfig ?? {});
        const args = ["guard", "--json", "--settings", settings];
        const { stdout, stderr } = await agentcli(args, { timeoutMs: 10_000 });
        explain(stderr.trim());
        return JSON.parse(stdout);
      } catch (error) {
        explain(`no rules were injected: ${error.message}`);
        return undefined;
      }
    };
    api.on("before_prompt_build", inject);
  },
};
