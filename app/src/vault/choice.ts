// What the owner has chosen on each card. It outlasts a change of tab, and nothing done elsewhere alters it.
import { signal } from "@preact/signals";
import type { StoredRequest } from "../storage/schema.ts";
import type { VaultRequest } from "./request.ts";
import type { StoredItem } from "./store.ts";

export interface Choice {
  itemId: string;
  /** The fields that are ticked. */
  keys: string[];
}

type Request = Pick<StoredRequest<VaultRequest>, "agentId" | "id" | "body">;

const choices = signal(new Map<string, Choice>());

const keyOf = ({ agentId, id }: Request) => `${agentId} ${id}`;

export const getChoice = (request: Request) => choices.value.get(keyOf(request));

export function setChoice(request: Request, choice: Choice) {
  choices.value = new Map(choices.peek()).set(keyOf(request), choice);
}

/** A custom item can hold anything, so a request that names no field says nothing of what it is for. */
const isVague = ({ itemType, fields }: VaultRequest) => itemType === "custom" && fields.length === 0;

/** Chooses an item, with what was asked for ticked. */
export function choiceOf({ body }: Request, item: StoredItem): Choice {
  const asked = (key: string) => (body.fields.length > 0 ? body.fields.includes(key) : !isVague(body));
  return { itemId: item.id, keys: item.keys.filter(asked) };
}

/** What a card starts with. */
export function firstChoice(request: Request, items: StoredItem[]): Choice {
  const { body } = request;
  const fitting = items.find(({ keys }) => body.fields.every((key) => keys.includes(key)));
  const item = body.itemType === "custom" ? fitting : (fitting ?? items[0]);
  return item && !isVague(body) ? choiceOf(request, item) : { itemId: "", keys: [] };
}
