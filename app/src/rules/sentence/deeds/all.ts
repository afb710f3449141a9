// What people say that an agent might do, and what the gate can hold of each. The first line that fits counts.
import { pattern } from "../phrases.ts";
import { COMMANDS } from "./commands.ts";
import { FILES } from "./files.ts";
import { GIT } from "./git.ts";
import { OUTWARD } from "./outward.ts";
import { SERVICES } from "./services.ts";

export const DEEDS = [...FILES, ...GIT, ...SERVICES, ...OUTWARD, ...COMMANDS].map(([source, deed]) => ({
  pattern: pattern(source),
  deed,
}));
