import type { Feature } from "../features/feature.ts";
import { listAgents } from "../storage/agents.ts";
import { write } from "../storage/db.ts";
import { migrateRules } from "./edit.ts";
import { receiveGateEvents } from "./events.ts";
import { receiveGrantUse } from "./grants.ts";
import { receiveOffer } from "./offer.ts";
import { dropExpired, resendIfOlder, tellNewcomer } from "./policy.ts";
import { giveFirstRules } from "./saved.ts";

/** The relay drops a policy after a week, so one for an agent that is switched off is renewed well before. */
const RENEW_MS = 24 * 3600 * 1000;

const screens = () => import("./screens.tsx");
const slots = () => import("./slots.tsx");

export const rules: Feature = {
  handlers: { grant_use: receiveGrantUse, gate_events: receiveGateEvents, rules_offer: receiveOffer },
  onPaired: giveFirstRules,
  onRequest: tellNewcomer,
  onResume: () =>
    write(async (tx) => {
      for (const { id, state } of await listAgents(tx)) {
        if (state !== "paired") continue;
        await migrateRules(tx, id);
        await dropExpired(tx, id);
        await resendIfOlder(tx, id, Date.now() - RENEW_MS);
      }
    }),
  tab: { path: "/rules", label: "Rules", icon: "rules" },
  routes: {
    "/rules": async () => (await screens()).RulesScreen,
    "/rules/:agent/add/templates": async () => (await screens()).TemplatesScreen,
    "/rules/:agent/add/copy": async () => (await screens()).CopyScreen,
    "/rules/:agent/add/offered": async () => (await screens()).OfferScreen,
    "/rules/:agent/add/own": async () => (await screens()).RuleScreen,
    "/rules/:agent/:id": async () => (await screens()).RuleScreen,
  },
  firstRunStep: async () => (await screens()).StarterScreen,
  approvalExtra: async () => (await import("./Allowing.tsx")).Allowing,
  banner: async () => (await slots()).PolicyBanners,
  agentBadge: async () => (await slots()).PolicyBadge,
  agentSection: async () => (await slots()).PolicySection,
};
