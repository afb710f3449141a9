import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./Icon.tsx";
import type { IconName } from "./icons.ts";
import { attempt, toast } from "./toast.tsx";

interface Action {
  /** While a returned promise is pending, further taps are ignored. A failure is shown as a toast. */
  onClick?(): unknown;
  /** A path in the app, in place of onClick. */
  to?: string;
  disabled?: boolean;
}

interface PressableProps extends Action {
  class: string;
  label?: string;
  submit?: boolean;
  children: ComponentChildren;
}

/** The link or button under everything that can be tapped. */
export function Pressable({ onClick, to, disabled, label, submit, children, ...rest }: PressableProps) {
  const [busy, setBusy] = useState(false);
  if (to !== undefined && !disabled) {
    return (
      <a class={rest.class} href={`#${to}`} aria-label={label}>
        {children}
      </a>
    );
  }
  async function press() {
    if (busy || !onClick) return;
    setBusy(true);
    await attempt(onClick);
    setBusy(false);
  }
  return (
    <button
      class={rest.class}
      type={submit ? "submit" : "button"}
      disabled={disabled}
      aria-busy={busy}
      aria-label={label}
      onClick={press}
    >
      {children}
    </button>
  );
}

export interface ButtonProps extends Action {
  kind?: "primary" | "secondary" | "danger" | "plain";
  icon?: IconName;
  small?: boolean;
  /** Submits the Form that it is in. */
  submit?: boolean;
  children: ComponentChildren;
}

export function Button({ kind = "secondary", icon, small, children, ...action }: ButtonProps) {
  return (
    <Pressable class={`button ${kind}${small ? " small" : ""}`} {...action}>
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </Pressable>
  );
}

export function IconButton({ icon, ...action }: Action & { icon: IconName; label: string }) {
  return (
    <Pressable class="icon-button" {...action}>
      <Icon name={icon} />
    </Pressable>
  );
}

/** Buttons side by side, or stacked when they do not fit. */
export function Actions({ children }: { children: ComponentChildren }) {
  return <div class="actions">{children}</div>;
}

export async function copyText(text: string) {
  await navigator.clipboard.writeText(text);
  toast("Copied");
}

/** A command for the owner to run, with a button that copies it. */
export function Command({ text, kind }: { text: string; kind?: ButtonProps["kind"] }) {
  return (
    <div class="stack">
      <code class="code select-all">
        {/* A line that broke inside "--relay" would be typed wrongly. */}
        {text.split(/(?<= )/).map((word) => (
          <span class="word">{word}</span>
        ))}
      </code>
      <Button kind={kind} icon="copy" onClick={() => copyText(text)}>
        Copy command
      </Button>
    </div>
  );
}
