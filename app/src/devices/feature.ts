import type { Feature } from "../features/feature.ts";
import { write } from "../storage/db.ts";
import { receiveView } from "./guest.ts";
import { JOIN_PATH } from "./link.ts";
import { dropGuests, receiveReport, renew, renewAll } from "./manage.ts";
import { revokeDue } from "./revoke.ts";

const slots = () => import("./slots.tsx");

export const devices: Feature = {
  guests: true,
  handlers: { devices_report: receiveReport, guest_view: receiveView },
  onRemoved: dropGuests,
  // An app that stays open is never resumed.
  onRequest: (tx, { agentId }) => renew(tx, agentId),
  onResume: () => write(renewAll).then(revokeDue),
  routes: {
    "/agents/:id/devices": async () => (await import("./DevicesScreen.tsx")).DevicesScreen,
    "/agents/:id/devices/add": async () => (await import("./InviteScreen.tsx")).InviteScreen,
    [JOIN_PATH]: async () => (await import("./JoinScreen.tsx")).JoinScreen,
  },
  banner: async () => (await slots()).DeviceBanners,
  agentBadge: async () => (await slots()).GuestBadge,
  agentSection: async () => (await slots()).DevicesSection,
};
