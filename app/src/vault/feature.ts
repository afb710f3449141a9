import type { Feature } from "../features/feature.ts";
import { write } from "../storage/db.ts";
import { forgetOldStarts, receiveRequest, receiveWaiting } from "./request.ts";

const screens = () => import("./screens.tsx");

export const vault: Feature = {
  tab: { path: "/vault", label: "Vault", icon: "lock" },
  routes: { "/vault": async () => (await screens()).VaultScreen },
  cards: { vault_request: async () => (await screens()).VaultCard },
  handlers: { vault_request: receiveRequest, vault_waiting: receiveWaiting },
  onResume: () => write(forgetOldStarts),
};
