/** "a, b, and c". */
export const formatList = (items: string[]) => new Intl.ListFormat("en").format(items);

/** "1 rule" or "2 rules". */
export const formatCount = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;
