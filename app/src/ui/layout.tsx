// Screens, and the grouped lists that fill them.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Pressable } from "./Button.tsx";
import { Icon } from "./Icon.tsx";
import type { IconName } from "./icons.ts";
import { goBack } from "./router.ts";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

interface ScreenProps {
  title: string;
  /** Shows Back, which leads to this path when there is no previous screen. */
  back?: string;
  /** IconButtons or a small Button, at the top right. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Screen({ title, back, actions, children }: ScreenProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · Agent Constitution`;
    // Screen readers and the keyboard start a new screen at its title.
    heading.current?.focus({ preventScroll: true });
  }, [title]);
  const [scrolled, setScrolled] = useState(false);
  useEffect(() => {
    // The title has gone once its middle is under the bar, or off the screen where there is no bar yet.
    const observer = new IntersectionObserver((seen) => setScrolled(seen.at(-1)!.intersectionRatio < 0.5), {
      rootMargin: `-${bar.current?.offsetHeight ?? 0}px 0px 0px`,
      threshold: 0.5,
    });
    observer.observe(heading.current!);
    return () => observer.disconnect();
  }, []);
  const nested = back !== undefined;
  const buttons = actions && <div class="screen-actions">{actions}</div>;
  return (
    <main class={nested ? "screen nested" : "screen"}>
      {(nested || scrolled) && (
        <div ref={bar} class={scrolled ? "nav-bar scrolled" : "nav-bar"}>
          {nested && (
            <Pressable class="back" onClick={() => goBack(back)}>
              <Icon name="back" />
              Back
            </Pressable>
          )}
          {scrolled && (
            <span class="nav-title" aria-hidden="true">
              {title}
            </span>
          )}
          {nested && buttons}
        </div>
      )}
      <header class="screen-head">
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {!nested && buttons}
      </header>
      {children}
    </main>
  );
}

/** The buttons that end a screen. They stay in reach at its bottom, however long it is. */
export function Footer({ children }: { children: ComponentChildren }) {
  const footer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Toasts stay clear of it.
    const element = footer.current!;
    const { style } = document.body;
    const observer = new ResizeObserver(() => style.setProperty("--footer", `${element.offsetHeight}px`));
    observer.observe(element);
    return () => {
      observer.disconnect();
      style.removeProperty("--footer");
    };
  }, []);
  return (
    <div ref={footer} class="footer">
      {children}
    </div>
  );
}

/** Numbered steps for the owner to follow outside the app. */
export function Instructions({ steps }: { steps: ComponentChildren[] }) {
  return (
    <ol class="panel instructions">
      {steps.filter(Boolean).map((step, i) => (
        <li class="row" data-step={i + 1}>
          <span class="row-body">
            <span>{step}</span>
          </span>
        </li>
      ))}
    </ol>
  );
}

/** Heads a list of ticks: how many are ticked, and a button for all of them. */
export function Tally({ picked, of, children }: { picked: number; of: number; children: ComponentChildren }) {
  return (
    <div class="tally">
      <span>
        {picked} of {of} chosen
      </span>
      {children}
    </div>
  );
}

interface GroupProps {
  title?: string;
  footer?: ComponentChildren;
  /** For content other than rows and fields. */
  padded?: boolean;
  children: ComponentChildren;
}

export function Group({ title, footer, padded, children }: GroupProps) {
  return (
    <section class="group">
      {title && <h2>{title}</h2>}
      <div class={padded ? "panel padded stack" : "panel"}>{children}</div>
      {footer && <p class="group-footer">{footer}</p>}
    </section>
  );
}

interface RowProps {
  title: ComponentChildren;
  detail?: ComponentChildren;
  /** Text or a Badge at the right. It may be a control only if the row has neither `to` nor `onClick`. */
  value?: ComponentChildren;
  icon?: IconName;
  /** Colours the icon. With onClick and no icon it colours the title: the row acts, and opens nothing. */
  tone?: Tone;
  to?: string;
  onClick?(): unknown;
}

export function Row({ title, detail, value, icon, tone, to, onClick }: RowProps) {
  const acts = tone && onClick && !icon;
  const tappable = to !== undefined || onClick;
  const row = icon ? "row tiled" : "row";
  const content = (
    <>
      {icon && (
        <span class={`tile ${tone ?? "accent"}`}>
          <Icon name={icon} />
        </span>
      )}
      <span class="row-body">
        <span class="row-text">
          <span class={acts ? `text-${tone}` : undefined}>{title}</span>
          {detail && <span class="row-detail">{detail}</span>}
        </span>
        {value !== undefined && <span class="row-value">{value}</span>}
      </span>
      {tappable && !acts && <Icon name="chevron" />}
    </>
  );
  if (!tappable) return <div class={row}>{content}</div>;
  return (
    <Pressable class={row} to={to} onClick={onClick}>
      {content}
    </Pressable>
  );
}
