import { Actions, ask, Button, Slot, Spinner } from "../ui/index.ts";

const loadScanner = async () => (await import("./Scanner.tsx")).Scanner;

/** Fills a field from the clipboard, or from a QR code. `what` names that code. */
export function PasteOrScan({ what, onText }: { what: string; onText(text: string): void }) {
  async function paste() {
    try {
      onText(await navigator.clipboard.readText());
    } catch (cause) {
      throw new Error("The clipboard could not be read. Hold the field, and choose Paste.", { cause });
    }
  }
  async function scan() {
    const text = await ask<string>(`Scan ${what}`, (done) => (
      <Slot load={loadScanner} props={{ done }}>
        <Spinner />
      </Slot>
    ));
    if (text) onText(text);
  }
  return (
    <Actions>
      <Button icon="copy" onClick={paste}>
        Paste
      </Button>
      <Button icon="scan" onClick={scan}>
        Scan code
      </Button>
    </Actions>
  );
}
