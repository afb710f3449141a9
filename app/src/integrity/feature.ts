import type { Feature } from "../features/feature.ts";
import { receiveHeartbeat } from "./heartbeat.ts";
import { receiveWarning } from "./warnings.ts";

const screens = () => import("./screens.tsx");

export const integrity: Feature = {
  handlers: { heartbeat: receiveHeartbeat, agent_alert: receiveWarning },
  routes: { "/integrity/:agent": async () => (await screens()).ReviewScreen },
  banner: async () => (await screens()).AlertBanners,
  agentBadge: async () => (await screens()).StatusBadges,
  agentSection: async () => (await screens()).StatusSection,
};
