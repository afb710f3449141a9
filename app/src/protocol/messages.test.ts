// Go's tests read and write the same vectors.
import assert from "node:assert/strict";
import { test } from "node:test";
import vectors from "../../../shared/message/testdata/vectors.json" with { type: "json" };
import { FakeChannel, storedRequests } from "../testing/relay.ts";
import { receive } from "../inbox/inbox.ts";
import { flush } from "../inbox/outbox.ts";
import { getPolicy, publish, putPolicy } from "../rules/policy.ts";
import { parseRule } from "../rules/rule.ts";
import { write } from "../storage/db.ts";

/** Go reads a field that is empty as it does one that is absent. */
function withoutEmpties(value) {
  if (Array.isArray(value)) return value.map(withoutEmpties);
  if (typeof value !== "object") return value;
  const entries = Object.entries(value).map(([key, part]) => [key, withoutEmpties(part)]);
  return Object.fromEntries(
    entries.filter(([, part]) => part && (typeof part !== "object" || Object.keys(part).length)),
  );
}

for (const { type, ...check } of vectors.checks) {
  test(`every field of the check “${check.requestId}” is kept`, async () => {
    const relay = await FakeChannel.start();
    await relay.send(check.requestId, { type, ...check });
    await receive(relay.agent, 0);
    assert.deepEqual(withoutEmpties((await storedRequests())[0].body), check);
  });
}

for (const policy of vectors.policies) {
  test(`policy ${policy.version} is written as Go reads it`, async (t) => {
    t.mock.timers.enable({ apis: ["Date"], now: 1.8e12 });
    const relay = await FakeChannel.start();
    const { id } = relay.agent;
    const { type: _, version, rules, grants = [], requires: __, ...switches } = policy;
    await write(async (tx) => {
      const held = grants.map((grant) => ({ ...grant, directives: [], endsAt: Infinity }));
      await putPolicy(tx, id, { ...(await getPolicy(tx, id)), version: version - 1, grants: held });
      await publish(tx, id, { ...switches, directives: rules.map(parseRule) });
    });
    await flush(id);
    assert.deepEqual(withoutEmpties(JSON.parse(await relay.open(relay.pushed[0]))), withoutEmpties(policy));
  });
}
