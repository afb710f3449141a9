import type { Setup } from "./relay.ts";

const LOOPBACK = ["localhost", "127.0.0.1"];
const EXAMPLE = "https://relay.example.com/#key=…";

/**
 * Reads a setup string: the relay's address with `#key=KEY`. A bare key is taken to belong to `ownAddress`,
 * where the app is served from. Throws an error that says what is wrong.
 */
export function parseSetup(input: string, ownAddress: string): Setup {
  const typed = input.replace(/[\s\p{Cf}]/gu, "").replace(/^["'`<“‘]+|["'`>”’]+$/g, "");
  if (!typed) throw new Error("Paste the setup string that the relay printed.");
  if (typed.includes("#join=")) throw new Error("That is an invitation. Choose “I have an invitation”.");
  if (/CLAW-\w{8}\b/.test(typed))
    throw new Error(`That is a pairing code. A setup string looks like ${EXAMPLE}`);
  const bareKey = !/:\/\/|#key=/.test(typed);
  let url: URL;
  let key: string;
  try {
    url = new URL(bareKey ? ownAddress : (/https?:\/\/.*/i.exec(typed)?.[0] ?? `https://${typed}`));
    key = bareKey ? typed : decodeURIComponent(/^#key=(.*)/.exec(url.hash)?.[1] ?? "");
  } catch {
    throw new Error(`That is not a setup string. One looks like ${EXAMPLE}`);
  }
  if (url.protocol !== "https:" && !(url.protocol === "http:" && LOOPBACK.includes(url.hostname))) {
    throw new Error("The relay’s address must start with https://, unless it is on localhost.");
  }
  if (!/^[!-~]+$/.test(key)) throw new Error(`The key is missing or damaged. Copy all of it: ${EXAMPLE}`);
  const relay = url.origin + url.pathname.replace(/\/(index\.html)?$/, "");
  // The address goes into a command that the owner pastes into a shell.
  if (!/^[\w.:/%~-]+$/.test(relay))
    throw new Error("The relay’s address holds characters that it should not.");
  return { relay, key };
}
