// Answers a request for a secret.
import { hasUnreviewedAlert } from "../integrity/review.ts";
import { type Bytes, concat, fromBase64, toBase64, utf8 } from "../protocol/bytes.ts";
import { LABEL } from "../protocol/envelope.ts";
import { answerRequest } from "../requests/store.ts";
import { isPaused } from "../rules/policy.ts";
import { type ReadTx, write } from "../storage/db.ts";
import type { StoredRequest } from "../storage/schema.ts";
import { checkValues, type Values } from "./checks.ts";
import { sealTo } from "./hpke.ts";
import { labelOf } from "./kinds.ts";
import { type VaultRequest, waitedAt } from "./request.ts";

export const RELEASE_LIFE_SECONDS = 60;
const BLOCK = 256;

type Request = StoredRequest<VaultRequest>;

export const OBSTACLES = {
  paused: "This agent is paused, so nothing can be released to it.",
  alert: "This agent’s files have changed. Nothing can be released to it until you have reviewed that.",
};

/** Says why an agent may have nothing now, if so. */
export async function obstacle(tx: ReadTx, agentId: string): Promise<keyof typeof OBSTACLES | undefined> {
  if (await isPaused(tx, agentId)) return "paused";
  return (await hasUnreviewedAlert(tx, agentId)) ? "alert" : undefined;
}

/** Encrypts values to the process that made the request, and for that request's bytes alone. */
export function sealValues(
  request: Pick<Request, "hash" | "body">,
  values: Values,
  ephemeral?: CryptoKeyPair,
): Promise<Bytes> {
  const json = utf8(JSON.stringify(values));
  const padded = concat(json, utf8(" ".repeat(-json.length & (BLOCK - 1))));
  const info = concat(utf8(`${LABEL} vault`), fromBase64(request.hash));
  return sealTo(fromBase64(request.body.publicKey), info, padded, ephemeral);
}

function reply<Answer>({ id, hash }: Request, answer: Answer) {
  const message = { type: "vault_response", requestId: id, requestHash: hash, ...answer };
  return { thread: id, id: "decision", message, lifeSeconds: RELEASE_LIFE_SECONDS };
}

/** Releases values from the item of that name. The caller has verified the owner. */
export async function release(request: Request, itemName: string, values: Values) {
  checkValues(values);
  const now = Date.now();
  // The outbox is storage, so the values are sealed first, to a key that this phone never has.
  const sealed = await sealValues(request, values).then(toBase64, () => {
    throw new Error("The request’s key is unusable. Deny it, and update agentcli.");
  });
  const labels = Object.keys(values).map((key) => labelOf(request.body.itemType, key));
  await write(async (tx) => {
    const blocked = await obstacle(tx, request.agentId);
    if (blocked) throw new Error(OBSTACLES[blocked]);
    const answer = { decision: "approved", sealed, releasedAfterMs: await waitedAt(tx, request, now) };
    const remark = `Released ${itemName}: ${labels.join(", ")}`;
    await answerRequest(tx, request, "approved", reply(request, answer), remark);
  });
}

export function refuse(request: Request) {
  const lifeSeconds = (request.expiresAt - Date.now()) / 1000;
  return write((tx) =>
    answerRequest(tx, request, "denied", { ...reply(request, { decision: "denied" }), lifeSeconds }),
  );
}
