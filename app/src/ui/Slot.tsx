import type { ComponentChildren, ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import type { Lazy } from "../features/feature.ts";
import { Button } from "./Button.tsx";
import { Banner } from "./status.tsx";
import { errorText } from "./toast.tsx";

const loaded = new WeakMap<object, unknown>();

/** Loads a component ahead of its Slot, which then draws it at once. */
export async function preload<Props>(load: Lazy<Props>) {
  loaded.set(load, await load());
}

interface SlotProps<Props> {
  load: Lazy<Props>;
  props: Props;
  /** Shown until it has loaded. */
  children?: ComponentChildren;
}

/** Draws a component that loads on demand. If it cannot be loaded or drawn, the rest of the screen still works. */
export function Slot<Props extends object>({ load, props, children }: SlotProps<Props>) {
  const [, redraw] = useState({});
  const [loadError, setLoadError] = useState<unknown>();
  const [drawError] = useErrorBoundary();
  useLayoutEffect(() => {
    if (loaded.has(load)) return;
    preload(load).then(() => redraw({}), setLoadError);
  }, [load]);
  if (loadError || drawError) {
    const reload = (
      <Button small onClick={() => location.reload()}>
        Reload
      </Button>
    );
    return (
      <Banner tone="bad" title="This could not be shown" action={reload}>
        {drawError ? errorText(drawError) : "Check your connection, then reload."}
      </Banner>
    );
  }
  const Component = loaded.get(load) as ComponentType<Props> | undefined;
  return Component ? <Component {...props} /> : <>{children}</>;
}
