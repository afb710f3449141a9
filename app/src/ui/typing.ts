// Knows where the owner has typed something that would be lost with its screen or sheet.

const TEXT = "textarea, input:is([type=text], [type=password])";

const touched = new WeakSet<EventTarget>();

export function watchTyping() {
  addEventListener("input", ({ target }) => target && touched.add(target), { capture: true });
}

export function hasTyping(within: Element): boolean {
  const fields = [...within.querySelectorAll<HTMLInputElement>(TEXT)];
  return fields.some((field) => touched.has(field) && field.value.trim() !== "");
}
