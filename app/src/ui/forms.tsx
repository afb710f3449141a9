import type { ComponentChildren, ComponentProps } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useId } from "./hooks.ts";
import { Icon } from "./Icon.tsx";
import { Banner } from "./status.tsx";
import { attempt, errorText } from "./toast.tsx";

/** Submits by Enter or a submit Button, once at a time. What `onSubmit` throws is shown at its end. */
export function Form({ onSubmit, children }: { onSubmit(): unknown; children: ComponentChildren }) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");
  async function submit(event: Event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    setError("");
    try {
      await onSubmit();
    } catch (failure) {
      setError(errorText(failure));
    }
    setBusy(false);
  }
  return (
    <form class="form" noValidate aria-busy={busy} onSubmit={submit} onInput={() => setError("")}>
      {children}
      {error && (
        <div ref={reveal}>
          <Banner tone="bad" title={error} />
        </div>
      )}
    </form>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  type?: "text" | "password";
  /** Makes it a text area at least this many lines tall. */
  rows?: number;
  placeholder?: string;
  hint?: string;
  error?: string;
  maxLength?: number;
  inputMode?: "text" | "numeric" | "decimal" | "tel" | "email" | "url";
  autoComplete?: string;
  /** For keys, paths and numbers: no capitals, corrections or spell check. */
  verbatim?: boolean;
}

export function Field({ label, onInput, type = "text", rows, hint, error, verbatim, ...rest }: FieldProps) {
  const id = useId();
  const note = error || hint;
  const props = {
    id,
    autoComplete: "off",
    ...rest,
    ...(verbatim && ({ autocapitalize: "off", spellcheck: false } as const)),
    "aria-invalid": Boolean(error),
    "aria-describedby": note ? `${id}-note` : undefined,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <TextArea rows={rows} {...props} /> : <input type={type as "text"} {...props} />}
      {note && (
        <p
          id={`${id}-note`}
          class={error ? "footnote text-bad" : "footnote"}
          role={error ? "alert" : undefined}
        >
          {note}
        </p>
      )}
    </div>
  );
}

/** Grows with its text. WebKit has no `field-sizing`. */
function TextArea(props: ComponentProps<"textarea">) {
  const area = useRef<HTMLTextAreaElement>(null);
  function fit() {
    const { style } = area.current!;
    const scrolledTo = scrollY;
    style.height = "";
    const { scrollHeight, clientHeight, offsetHeight } = area.current!;
    if (scrollHeight > clientHeight) style.height = `${scrollHeight + offsetHeight - clientHeight}px`;
    // The page was shorter for an instant.
    if (scrollY !== scrolledTo) scrollTo(0, scrolledTo);
  }
  useLayoutEffect(fit, [props.value]);
  // A sheet opens only after its fields have been drawn.
  useEffect(fit, []);
  return <textarea ref={area} {...props} />;
}

export function Search({ value, onInput }: Pick<FieldProps, "value" | "onInput">) {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label="Search"
        placeholder="Search"
        autoComplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

interface ToggleProps {
  label: ComponentChildren;
  detail?: ComponentChildren;
  checked: boolean;
  /** The control shows `checked` again once this ends, so a change that is refused springs back. */
  onChange(checked: boolean): unknown;
  disabled?: boolean;
  /** A tick for picking from a list, in place of a switch. */
  tick?: boolean;
}

export function Toggle({ label, detail, checked, onChange, disabled, tick }: ToggleProps) {
  const [pending, setPending] = useState<boolean>();
  async function change(wanted: boolean) {
    setPending(wanted);
    await attempt(() => onChange(wanted));
    // A stored change takes a moment to come back as `checked`.
    setTimeout(() => setPending(undefined), 200);
  }
  return (
    <label class="row">
      <span class="row-text">
        <span>{label}</span>
        {detail && <span class="row-detail">{detail}</span>}
      </span>
      <input
        type="checkbox"
        class={tick ? "tick" : "switch"}
        role={tick ? undefined : "switch"}
        checked={pending ?? checked}
        disabled={disabled}
        onChange={(event) => change(event.currentTarget.checked)}
      />
    </label>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: readonly { value: T; label: string }[];
  onChange(value: T): void;
}

/** A row that opens the system's picker. */
export function Select<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  const id = useId();
  return (
    <div class="row select">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <Icon name="chevron" />
    </div>
  );
}

/** A choice between two to four short options. The label is only read out. */
export function Segmented<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <span>{option.label}</span>
        </label>
      ))}
    </div>
  );
}

/** A button that opens the system's file picker. */
export function FilePicker({
  label,
  accept,
  kind = "secondary",
  onPick,
}: {
  label: string;
  accept?: string;
  kind?: "primary" | "secondary";
  onPick(file: File): unknown;
}) {
  function pick(input: HTMLInputElement) {
    const file = input.files?.[0];
    // Picking the same file again must count as a change.
    input.value = "";
    if (file) void attempt(() => onPick(file));
  }
  return (
    <label class={`button ${kind} file-picker`}>
      <Icon name="file" />
      <span>{label}</span>
      <input type="file" accept={accept} onChange={(event) => pick(event.currentTarget)} />
    </label>
  );
}
