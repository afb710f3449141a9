import type { Feature } from "../features/feature.ts";

export const history: Feature = {
  guests: true,
  settingsRow: { path: "/history", label: "History", icon: "clock" },
  routes: { "/history": async () => (await import("./HistoryScreen.tsx")).HistoryScreen },
};
