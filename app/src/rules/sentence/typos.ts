// Mends slips of the finger in the words that rules turn on. One letter for another is not mended: that makes
// other words too often, as "remote" for "remove".
import { isInGrammar } from "./pattern.ts";
import { stem, type Word } from "./words.ts";

const KEY_WORDS = new Set(
  `never ask before without unless until except always please first outside anything permission approval approve
  confirm confirmation delete remove push force branch deploy production install package dependency email message
  send purchase money database migration file folder directory change modify read upload`
    .split(/\s+/)
    .map(stem),
);

/** From this length on, a word that lacks a letter is seldom another word. */
const SHORTEST_WITH_GAP = 4;

/** What the text would be without two letters swapped, one doubled or one left out. The first letter stands. */
function* mendings(text: string) {
  for (let at = 1; at < text.length; at++) {
    const [head, letter, tail] = [text.slice(0, at), text[at]!, text.slice(at + 1)];
    yield head + tail.slice(0, 1) + letter + tail.slice(1);
    if (head.endsWith(letter)) yield head + tail;
    if (text.length < SHORTEST_WITH_GAP) continue;
    for (const missing of "abcdefghijklmnopqrstuvwxyz") yield head + missing + letter + tail;
  }
}

/** Gives each mistyped word the stem of the one word that it can be. A capital may be a name, and is left. */
export const mendTypos = (words: Word[]): Word[] =>
  words.map((word, at) => {
    const plain = at === 0 ? /^[a-z]+$/i : /^([a-z]+|[A-Z]+)$/;
    if (!plain.test(word.text) || !word.stem || isInGrammar(word.stem)) return word;
    const found = [...mendings(word.text.toLowerCase())].filter((text) => KEY_WORDS.has(stem(text)));
    return new Set(found.map(stem)).size === 1 ? { ...word, stem: stem(found[0]!), meant: found[0] } : word;
  });
