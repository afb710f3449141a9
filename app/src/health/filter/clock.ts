// Reads the dates of an export, in the forms that the phone's locales give them.
import halves from "./clock.json" with { type: "json" };

const DAY = /^\s*((?:19|20)\d\d-\d\d-\d\d)/;
const INSTANT = /^\s*(\S{10})[\sT]+(\D*)(\d\d?)[:.](\d\d)[:.](\d\d)[.\d]*(\D*?)(?:Z|([+-]\d\d):?(\d\d))\s*$/;
const [BEFORE_NOON, AFTER_NOON] = [halves.before.split(" "), halves.after.split(" ")];

/** Drops the marks of writing direction, and makes digits and the minus ASCII. */
const plain = (date: string) =>
  date
    .replaceAll(/\p{Cf}/gu, "")
    .replaceAll("−", "-")
    .replaceAll(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) & 0xf));

/** YYYY-MM-DD, or "" if it cannot be read. */
export const dayOf = (date: string) => (DAY.exec(date) ?? DAY.exec(plain(date)))?.[1] ?? "";

/** Unix milliseconds, or NaN. */
export function instantOf(date: string): number {
  const match = INSTANT.exec(plain(date));
  if (!match) return NaN;
  const [, day, before, hours, minutes, seconds, after, zoneHours = "+00", zoneMinutes = "00"] = match;
  const half = `${before}${after}`.toLowerCase().replaceAll(/[\s.]/g, "");
  let hour = Number(hours);
  if (BEFORE_NOON.includes(half) && hour <= 12) hour %= 12;
  else if (AFTER_NOON.includes(half)) hour = (hour % 12) + 12;
  else if (half) return NaN;
  return Date.parse(
    `${day}T${String(hour).padStart(2, "0")}:${minutes}:${seconds}${zoneHours}:${zoneMinutes}`,
  );
}
