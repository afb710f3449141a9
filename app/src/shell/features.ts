import { agents } from "../agents/feature.ts";
import { backup } from "../backup/feature.ts";
import { devices } from "../devices/feature.ts";
import { drift } from "../drift/feature.ts";
import type { Feature } from "../features/feature.ts";
import { health } from "../health/feature.ts";
import { history } from "../history/feature.ts";
import { integrity } from "../integrity/feature.ts";
import { notifications } from "../notifications/feature.ts";
import { requests } from "../requests/feature.ts";
import { rules } from "../rules/feature.ts";
import { settings } from "../settings/feature.ts";
import { vault } from "../vault/feature.ts";

/** Every feature, in the order of their tabs, sections and rows. */
export const allFeatures: Feature[] = [
  requests,
  integrity,
  rules,
  vault,
  drift,
  agents,
  devices,
  history,
  health,
  backup,
  notifications,
  settings,
];
