// The second tap of a double tap is dropped, since by then something else may be under the finger.

/** As long as a slow double click. */
const DOUBLE_TAP_MS = 500;
const FINGER_PX = 44;

let last: { x: number; y: number; time: number; field: Element | undefined } | undefined;

/** The field or switch under a tap. Tapping one twice selects a word or undoes a tick, and harms nothing. */
function fieldOf({ target }: Event): Element | undefined {
  if (!(target instanceof Element)) return undefined;
  return target.closest("input, textarea, select, code") ?? target.closest("label")?.control ?? undefined;
}

function isSecondTap(event: MouseEvent): boolean {
  if (!last || event.timeStamp - last.time > DOUBLE_TAP_MS) return false;
  if (Math.hypot(event.clientX - last.x, event.clientY - last.y) > FINGER_PX) return false;
  return !last.field || last.field !== fieldOf(event);
}

function onClick(event: MouseEvent) {
  // The keyboard and screen readers click with no pointer.
  if (event.detail === 0) return;
  const second = isSecondTap(event);
  last = {
    x: event.clientX,
    y: event.clientY,
    time: event.timeStamp,
    field: second ? undefined : fieldOf(event),
  };
  if (!second) return;
  event.preventDefault();
  event.stopPropagation();
}

export function guardTaps() {
  addEventListener("click", onClick, { capture: true });
  // A field takes the focus, and a picker opens, before the click.
  addEventListener("mousedown", (event) => isSecondTap(event as MouseEvent) && event.preventDefault(), {
    capture: true,
  });
}
