import { useEffect, useRef } from "preact/hooks";
import { isGuestOnly } from "../devices/role.ts";
import { featuresFor } from "../features/list.ts";
import { dismissSettled, showWaiting } from "../notifications/badge.ts";
import { listWaiting, nextEnd, sweepRequests } from "../requests/store.ts";
import { write } from "../storage/db.ts";
import { attempt, Icon, useLive } from "../ui/index.ts";
import { place } from "../ui/router.ts";

export function TabBar() {
  const tabs = featuresFor({ guest: useLive(isGuestOnly).value }).flatMap((feature) => feature.tab ?? []);
  const waiting = useLive(listWaiting).value;
  useEffect(
    () => void (waiting && Promise.allSettled([showWaiting(waiting), dismissSettled(waiting)])),
    [waiting],
  );

  // A request that runs out leaves the counts, and its answer stops reading as on its way, on any screen.
  const nextExpiry = useLive(nextEnd).value ?? Infinity;
  useEffect(() => {
    if (nextExpiry === Infinity) return undefined;
    const timer = setTimeout(() => attempt(() => write(sweepRequests)), nextExpiry - Date.now() + 100);
    return () => clearTimeout(timer);
  }, [nextExpiry]);

  // A screen that belongs to no tab, such as Settings, stays under the one that it was opened from.
  const current = useRef("/");
  const section = `/${place.value.split(/[/?]/)[1]}`;
  if (tabs.some((tab) => tab.path === section)) current.current = section;

  return (
    <nav class="tab-bar" aria-label="Sections">
      {tabs.map(({ path, label, icon }) => (
        <a
          key={path}
          href={`#${path}`}
          onClick={() => scrollTo(0, 0)}
          aria-current={path === current.current ? "page" : undefined}
        >
          <Icon name={icon} />
          <span>{label}</span>
          {path === "/" && Boolean(waiting?.length) && (
            <span class="tab-count">
              {waiting?.length}
              <span class="visually-hidden"> waiting</span>
            </span>
          )}
        </a>
      ))}
    </nav>
  );
}
