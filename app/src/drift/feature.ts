import type { Feature } from "../features/feature.ts";
import { receiveCollected, receiveResult, tidyRuns } from "./runs.ts";

const screens = () => import("./screens.tsx");

export const drift: Feature = {
  handlers: { drift_probe_response: receiveResult, drift_probes_collected: receiveCollected },
  onResume: tidyRuns,
  lasting: ["drift-runs"],
  tab: { path: "/compliance", label: "Compliance", icon: "chart" },
  routes: {
    "/compliance": async () => (await screens()).ComplianceScreen,
    "/compliance/:agent": async () => (await screens()).ResultsScreen,
  },
};
