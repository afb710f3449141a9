import { Badge, useLive } from "../ui/index.ts";
import { needsBackup } from "../vault/store.ts";

export function Reminder() {
  return useLive(needsBackup).value ? <Badge tone="warn">Vault not backed up</Badge> : null;
}
