import type { Feature } from "../features/feature.ts";
import { onHoldings } from "./holdings.ts";
import { wakeSender } from "./sender.ts";
import { dropDrafts } from "./staging.ts";
import { onAck } from "./transfers.ts";

export const health: Feature = {
  handlers: { health_ack: onAck, health_holdings: onHoldings },
  onResume: async () => {
    await wakeSender();
    await dropDrafts();
  },
  routes: { "/health": async () => (await import("./HealthScreen.tsx")).HealthScreen },
  settingsRow: { path: "/health", label: "Health", icon: "heart" },
};
