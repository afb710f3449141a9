import { listRules } from "../rules/policy.ts";
import { getAgent } from "../storage/agents.ts";
import { useLive } from "../ui/index.ts";
import { listRuns } from "./runs.ts";

/** Loads an agent with its rules and its runs. */
export const useCompliance = (agentId: string) =>
  useLive(
    async (tx) => ({
      agent: await getAgent(tx, agentId),
      rules: await listRules(tx, agentId),
      runs: await listRuns(tx, agentId),
    }),
    [agentId],
  );
