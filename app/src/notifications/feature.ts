import type { Feature } from "../features/feature.ts";
import { registerDevice } from "./subscription.ts";

export const notifications: Feature = {
  guests: true,
  onResume: registerDevice,
  banner: async () => (await import("./SilenceBanner.tsx")).SilenceBanner,
  routes: {
    "/settings/notifications": async () => (await import("./NotificationsScreen.tsx")).NotificationsScreen,
  },
};
