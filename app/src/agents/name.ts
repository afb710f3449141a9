/** An agent's name until it has suggested one. */
export const DEFAULT_NAME = "New agent";
export const MAX_NAME = 40;

/** Makes a name safe to show anywhere: one short line, with nothing hidden in it. */
export function cleanName(name: string): string {
  const visible = name.replace(/\s+/g, " ").replace(/[\p{C}\p{Default_Ignorable_Code_Point}]/gu, "");
  return Array.from(visible.trim()).slice(0, MAX_NAME).join("");
}

/** Cyrillic and Greek letters, and a few others, each with the Latin letter that it passes for. */
const PASSES_FOR = new Map(
  "аa вb еe кk мm нh оo рp сc тt уy хx іl јj ѕs οo αa νv 0o 1l il"
    .split(" ")
    .map(([odd, latin]) => [odd, latin]),
);

/** Two names with the same look cannot be told apart at a glance. */
export function lookOf(name: string): string {
  const letters = Array.from(name.normalize("NFKC").toLowerCase().replace(/\s+/g, ""));
  return letters.map((letter) => PASSES_FOR.get(letter) ?? letter).join("");
}

/** Returns `wanted`, with a number after it if it looks like one of the names that are taken. */
export function distinctName(wanted: string, taken: string[], maxLength = MAX_NAME): string {
  const looks = new Set(taken.map(lookOf));
  let name = wanted;
  for (let n = 2; looks.has(lookOf(name)); n++) name = `${wanted.slice(0, maxLength - ` ${n}`.length)} ${n}`;
  return name;
}
