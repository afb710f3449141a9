import type { Span } from "./holdings.ts";

export const counted = (n: number, noun: string) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

export const period = ({ first, last }: Span) => (first === last ? first : `${first} to ${last}`);
