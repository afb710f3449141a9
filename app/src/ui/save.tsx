// Gets a file out of the app.
import { Button } from "./Button.tsx";
import { ask } from "./Sheet.tsx";

/** The browser took a download, which is all that a page can know of one; or the share sheet was completed. */
export type Saved = "downloaded" | "shared";

/** In an iPhone's Home Screen app a download may save nothing. Only iOS has `standalone`. */
const mustShare = () => "standalone" in navigator && navigator.standalone === true;

/** Offers a file, named with today's date: `stem-2026-01-31.extension`. Gives undefined if the owner backs out. */
export async function saveFile(stem: string, extension: string, content: Blob): Promise<Saved | undefined> {
  const name = `${stem}-${new Date().toLocaleDateString("sv")}.${extension}`;
  const file = new File([content], name, { type: content.type });
  return mustShare() ? share(file) : download(file);
}

function download(file: File): Saved {
  const link = document.createElement("a");
  link.download = file.name;
  link.href = URL.createObjectURL(file);
  link.click();
  // Safari reads the address only once the owner has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(link.href), 5 * 60_000);
  return "downloaded";
}

/** The share sheet opens only from a fresh tap, and making the file has used up the last one. */
function share(file: File) {
  return ask<Saved>("Save the file", (done) => {
    async function open() {
      try {
        await navigator.share({ files: [file] });
        done("shared");
      } catch (cause) {
        const cancelled = cause instanceof DOMException && cause.name === "AbortError";
        throw new Error(cancelled ? "Nothing was saved." : "The share sheet did not open. Try again.", {
          cause,
        });
      }
    }
    return (
      <>
        <p class="muted">
          It is not saved yet. In the share sheet, choose Save to Files, or send it to another device.
        </p>
        <Button kind="primary" icon="share" onClick={open}>
          Share
        </Button>
      </>
    );
  });
}
