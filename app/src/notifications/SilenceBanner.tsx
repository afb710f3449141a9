import { Banner, Button, formatList, useLive } from "../ui/index.ts";
import { reach } from "./subscription.ts";

/** Says so above the requests when notifications were turned on, and do not work. */
export function SilenceBanner() {
  const { value } = useLive(reach);
  const silent = value?.otherRelay.map(({ name }) => name) ?? [];
  if (value?.state !== "broken" && silent.length === 0) return null;
  const title = silent.length > 0 ? `${formatList(silent)} cannot notify you` : "Notifications have stopped";
  return (
    <Banner
      tone="warn"
      icon="bell"
      title={title}
      action={
        <Button small to="/settings/notifications">
          See why
        </Button>
      }
    />
  );
}
