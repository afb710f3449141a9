import { type ComponentChildren, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "./Button.tsx";
import { useId } from "./hooks.ts";
import { guardPlace, place } from "./router.ts";
import { Toasts } from "./toast.tsx";
import { hasTyping } from "./typing.ts";

interface SheetProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** How far its head must be pulled down to close a sheet. */
const PULL_PX = 80;

/**
 * A modal panel that is open while it is rendered. Escape, a tap outside it, a pull on its head and a move to
 * another place, as by Back or a notification, call `onClose`. If something was typed, they ask first.
 */
export function Sheet({ title, onClose, children }: SheetProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  async function dismiss() {
    const element = dialog.current!;
    if (!hasTyping(element) || (await confirmDiscard())) element.close();
  }
  function cancel(event: Event) {
    // A browser lets only the first of two Escapes be refused. The second closes the sheet.
    if (!event.cancelable || event.target !== dialog.current) return;
    event.preventDefault();
    void dismiss();
  }
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    const openedAt = place.peek();
    const unsubscribe = place.subscribe((here) => here !== openedAt && void dismiss());
    return () => {
      unsubscribe();
      element.close();
    };
  }, []);

  const pulledFrom = useRef<number>(undefined);
  function startPull(event: PointerEvent) {
    const target = event.target as Element;
    if (target.closest("button")) return;
    target.setPointerCapture(event.pointerId);
    pulledFrom.current = event.clientY;
  }
  function pull({ clientY, type }: PointerEvent) {
    if (pulledFrom.current === undefined) return;
    const distance = Math.max(0, clientY - pulledFrom.current);
    const moving = type === "pointermove";
    dialog.current!.style.translate = moving ? `0 ${distance}px` : "";
    if (!moving) pulledFrom.current = undefined;
    if (type === "pointerup" && distance > PULL_PX) void dismiss();
  }
  return (
    <dialog
      ref={dialog}
      class="sheet"
      aria-labelledby={id}
      onClose={() => dialog.current && onClose()}
      onClick={(event) => event.target === dialog.current && dismiss()}
      onCancel={cancel}
    >
      <div class="sheet-body">
        <div
          class="sheet-head"
          onPointerDown={startPull}
          onPointerMove={pull}
          onPointerUp={pull}
          onPointerCancel={pull}
        >
          <h2 id={id} tabIndex={-1} autofocus>
            {title}
          </h2>
          <IconButton icon="close" label="Close" onClick={dismiss} />
        </div>
        {children}
      </div>
      <Toasts />
    </dialog>
  );
}

/** Shows a sheet from outside any component. Resolves to what is passed to `done`, or undefined if it is closed. */
export function ask<T>(title: string, content: (done: (value?: T) => void) => ComponentChildren) {
  const host = document.body.appendChild(document.createElement("div"));
  return new Promise<T | undefined>((resolve) => {
    const done = (value?: T) => {
      render(null, host);
      host.remove();
      resolve(value);
    };
    render(
      <Sheet title={title} onClose={() => done()}>
        {content(done)}
      </Sheet>,
      host,
    );
  });
}

interface Question {
  title: string;
  text: string;
  /** Labels the button that does it. */
  action: string;
  /** Labels the one that does not, in place of Cancel. */
  refusal?: string;
  danger?: boolean;
}

/** Asks before something that cannot be undone. */
export async function confirm(question: Question) {
  const answer = await ask<boolean>(question.title, (done) => (
    <>
      <p class="muted">{question.text}</p>
      <div class="stack">
        <Button kind={question.danger ? "danger" : "primary"} onClick={() => done(true)}>
          {question.action}
        </Button>
        <Button kind="plain" onClick={() => done(false)}>
          {question.refusal ?? "Cancel"}
        </Button>
      </div>
    </>
  ));
  return answer === true;
}

function confirmDiscard() {
  const question = { title: "Discard your changes?", text: "They have not been saved or sent." };
  return confirm({ ...question, action: "Discard", refusal: "Keep editing", danger: true });
}

/**
 * While a screen has unsaved changes, asks before any move away from it. Call the returned function before a move
 * that needs no asking, as after a save.
 */
export function useLeaveGuard(unsaved: boolean): () => void {
  const release = useRef(() => {});
  useLayoutEffect(() => (unsaved ? (release.current = guardPlace(confirmDiscard)) : undefined), [unsaved]);
  return () => release.current();
}
