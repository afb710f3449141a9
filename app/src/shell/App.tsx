import { useLayoutEffect } from "preact/hooks";
import { JOIN_PATH } from "../devices/link.ts";
import { isGuestOnly } from "../devices/role.ts";
import { firstRunStep } from "../onboarding/progress.ts";
import { loadRequests, RequestsScreen } from "../requests/RequestsScreen.tsx";
import { listWaiting, nextEnd } from "../requests/store.ts";
import { Button, Empty, errorText, Screen, Slot, Spinner, useLive } from "../ui/index.ts";
import { matchPath } from "../ui/match.ts";
import { place } from "../ui/router.ts";
import { Toasts } from "../ui/toast.tsx";
import { allFeatures } from "./features.ts";
import { TabBar } from "./TabBar.tsx";
import { applyUpdate } from "./update.ts";

const loadFirstRun = async () => (await import("../onboarding/FirstRun.tsx")).FirstRun;
const routes = allFeatures.flatMap((feature) => Object.entries(feature.routes ?? {}));

/** What the first screen reads. */
export const firstQueries = [firstRunStep.get, loadRequests, listWaiting, nextEnd, isGuestOnly];

export function App() {
  const step = useLive(firstRunStep.get);
  if (step.state === "loading") return null;
  if (step.state === "failed") return <CannotStart reason={errorText(step.error)} />;
  return (
    <>
      {step.value === "done" || place.value === JOIN_PATH ? (
        <>
          <Route />
          {step.value === "done" && <TabBar />}
        </>
      ) : (
        <Slot load={loadFirstRun} props={{ step: step.value }}>
          <Spinner />
        </Slot>
      )}
      <Toasts />
    </>
  );
}

function Route() {
  const here = place.value;
  const [path] = here.split("?");
  useLayoutEffect(() => void scrollTo(0, 0), [path]);
  const home = matchPath("/", here);
  if (home) return <RequestsScreen params={home} />;
  for (const [pattern, load] of routes) {
    const params = matchPath(pattern, here);
    if (params)
      return (
        <Slot key={path} load={load} props={{ params }}>
          <Spinner />
        </Slot>
      );
  }
  return (
    <Screen title="Not found" back="/">
      <Empty icon="search" title="There is no such screen" />
    </Screen>
  );
}

export function CannotStart({ reason }: { reason: string }) {
  const retry = (
    <Button kind="primary" onClick={applyUpdate}>
      Try again
    </Button>
  );
  return (
    <Screen title="Agent Constitution">
      <Empty icon="alert" tone="bad" title="The app can’t start" action={retry}>
        {reason}
      </Empty>
    </Screen>
  );
}
