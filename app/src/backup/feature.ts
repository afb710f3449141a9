import type { Feature } from "../features/feature.ts";

export const backup: Feature = {
  settingsRow: {
    path: "/backup",
    label: "Backup",
    icon: "archive",
    note: async () => (await import("./Reminder.tsx")).Reminder,
  },
  routes: { "/backup": async () => (await import("./BackupScreen.tsx")).BackupScreen },
};
