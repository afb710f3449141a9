import type { Feature } from "../features/feature.ts";
import { updateAgent } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import { forgetAbandoned, markRevoked } from "./lifecycle.ts";

export const agents: Feature = {
  guests: true,
  tab: { path: "/agents", label: "Agents", icon: "agent" },
  handlers: {
    agent_goodbye:
      ({ agent }) =>
      async (tx) => {
        const ends = agent.guest
          ? "this device gets no more requests"
          : "your rules are no longer enforced on it";
        const body = `It dropped this pairing, so ${ends}.`;
        await markRevoked(tx, agent.id, body);
        await updateAgent(tx, agent.id, { unpaired: true });
        return { title: `${agent.name} was unpaired`, body, path: `/agents/${encodeURIComponent(agent.id)}` };
      },
  },
  onResume: () => write(forgetAbandoned),
  banner: async () => (await import("./CarryOn.tsx")).CarryOnBanners,
  routes: {
    "/agents": async () => (await import("./AgentsScreen.tsx")).AgentsScreen,
    "/agents/pair": async () => (await import("./PairScreen.tsx")).PairScreen,
    "/agents/:id": async () => (await import("./AgentScreen.tsx")).loadAgentScreen(),
  },
};
