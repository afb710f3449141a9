import { useLayoutEffect, useState } from "preact/hooks";
import type { CardProps } from "../features/feature.ts";
import { reviewPath } from "../integrity/review.ts";
import { GuardedButton } from "../requests/GuardedButton.tsx";
import { tellOutcome } from "../requests/tell.tsx";
import { read } from "../storage/db.ts";
import { Actions, AgentText, attempt, Banner, Button, Loaded, Select, Toggle, useLive } from "../ui/index.ts";
import type { Values } from "./checks.ts";
import { choiceOf, firstChoice, getChoice, setChoice } from "./choice.ts";
import { readEntries, toEntries } from "./draft.ts";
import { addItem, ValueField } from "./ItemSheet.tsx";
import { type Kind, kindOf, labelOf } from "./kinds.ts";
import { obstacle, OBSTACLES, refuse, release } from "./release.ts";
import type { VaultRequest } from "./request.ts";
import { currentItem, fieldLabel, listItems, openItem, shownNames, type StoredItem } from "./store.ts";
import { unlock } from "./unlock.tsx";

type Props = CardProps<VaultRequest>;

/** A request for a secret: what, why and where to, then the owner's choice. */
export function VaultCard(props: Props) {
  const { agent, request } = props;
  const kind = kindOf(request.body.itemType);
  const live = useLive(
    async (tx) => ({ blocked: await obstacle(tx, agent.id), items: await listItems(tx) }),
    [agent.id],
  );
  return (
    <>
      <div>
        <p class="footnote">From your vault</p>
        <h2 class="title">{kind?.label ?? "An item of an unknown type"}</h2>
      </div>
      <Destination asked={request.body} />
      <blockquote class="claims">
        <p class="footnote">The agent says</p>
        <p>
          <AgentText text={request.body.reason} />
        </p>
      </blockquote>
      <Loaded live={live}>
        {({ blocked, items }) => {
          if (blocked || !kind) return <Blocked {...props} why={blocked} />;
          if (!kind.stored) return <Code {...props} kind={kind} />;
          return <Choice {...props} kind={kind} items={items.filter(({ type }) => type === kind.type)} />;
        }}
      </Loaded>
    </>
  );
}

function Destination({ asked }: { asked: VaultRequest }) {
  if (asked.use === "get") {
    return (
      <Banner tone="warn" title="The agent will see these values">
        They go into a file for 60 seconds. What it reads may stay in its conversation and its logs.
      </Banner>
    );
  }
  if (asked.use === "fill") {
    return (
      <Banner icon="shield" title="Goes into a web form">
        For 60 seconds the agent can type the values without seeing them. The agent picks the page.
      </Banner>
    );
  }
  return (
    <>
      <p class="footnote">Goes to this command, and is masked in its output:</p>
      <AgentText code text={asked.command} />
      <dl class="facts">
        {Object.entries({ Program: asked.program, Folder: asked.cwd }).map(([name, path]) => (
          <div>
            <dt>{name}</dt>
            <dd>
              <AgentText text={path} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Answers({ request, onRelease }: Props & { onRelease?(): Promise<void> }) {
  return (
    <Actions>
      <Button kind="danger" onClick={() => refuse(request).then(() => tellOutcome(request))}>
        Deny
      </Button>
      <GuardedButton icon="key" disabled={!onRelease} onClick={onRelease}>
        Release
      </GuardedButton>
    </Actions>
  );
}

function Blocked({ why, ...props }: Props & { why?: keyof typeof OBSTACLES }) {
  const review = why === "alert" && (
    <Button small to={reviewPath(props.agent.id)}>
      Review the changes
    </Button>
  );
  return (
    <>
      <Banner tone="bad" title={why ? OBSTACLES[why] : "Update the app to answer this."} action={review} />
      <Answers {...props} />
    </>
  );
}

/** The only way from a card to a release. `source` is the stored item to take `keys` from, or typed values. */
async function verifyAndRelease(
  { agent, request }: Props,
  name: string,
  source: { item: StoredItem; keys: string[] } | { typed: Values },
) {
  const key = await unlock(`To release “${name}” to ${agent.name}.`);
  if (!key) return;
  if ("typed" in source) await release(request, name, source.typed);
  else {
    const item = await openItem(key, await currentItem(key, source.item));
    const all = Object.entries(item.fields);
    await release(request, name, Object.fromEntries(all.filter(([field]) => source.keys.includes(field))));
  }
  tellOutcome(request);
}

function Code({ kind, ...props }: Props & { kind: Kind }) {
  const [entry, setEntry] = useState(toEntries(kind)[0]!);
  async function send() {
    const { values, entries } = readEntries(kind, [entry]);
    setEntry(entries[0]!);
    if (values) await verifyAndRelease(props, kind.label, { typed: values });
  }
  return (
    <>
      <div class="card-rows">
        <ValueField
          spec={kind.fields[0]!}
          entry={entry}
          onInput={(typed) => setEntry({ key: entry.key, typed })}
        />
      </div>
      <Answers {...props} onRelease={entry.typed.trim() ? send : undefined} />
    </>
  );
}

function Choice({ kind, items, ...props }: Props & { kind: Kind; items: StoredItem[] }) {
  const { request } = props;
  const wanted = request.body.fields;
  const choice = getChoice(request) ?? firstChoice(request, items);
  useLayoutEffect(() => setChoice(request, choice), []);
  const item = items.find(({ id }) => id === choice.itemId);
  const keys = item?.keys.filter((key) => choice.keys.includes(key)) ?? [];
  const missing = wanted.filter((key) => !item?.keys.includes(key)).map((key) => labelOf(kind.type, key));
  const options = [...shownNames(items)].map(([value, label]) => ({ value, label }));

  async function choose(itemId: string | undefined) {
    const chosen = (await read(listItems)).find(({ id }) => id === itemId);
    if (chosen) setChoice(request, choiceOf(request, chosen));
  }
  function tick(key: string, on: boolean) {
    const others = getChoice(request)!.keys.filter((other) => other !== key);
    setChoice(request, { ...choice, keys: on ? [...others, key] : others });
  }
  return (
    <>
      {items.length > 0 ? (
        <div class="card-rows">
          <Select
            label="Item"
            value={item?.id ?? ""}
            options={item ? options : [{ value: "", label: "Choose…" }, ...options]}
            onChange={(id) => attempt(() => choose(id))}
          />
          {item?.keys.map((key) => (
            <Toggle
              key={`${item.id} ${key}`}
              tick
              label={fieldLabel(item, key)}
              checked={keys.includes(key)}
              onChange={(on) => tick(key, on)}
            />
          ))}
        </div>
      ) : (
        <p class="muted">You have no item of this type yet.</p>
      )}
      {missing.length > 0 && (
        <p class="footnote">
          {item ? "Asked for, but not in this item: " : "Asked for: "}
          <AgentText text={missing.join(", ")} />
        </p>
      )}
      <Button
        kind={items.length > 0 ? "plain" : "secondary"}
        small={items.length > 0}
        icon="plus"
        onClick={async () => choose(await addItem(kind, wanted))}
      >
        {items.length > 0 ? "Add another item" : "Add an item"}
      </Button>
      <Answers
        {...props}
        onRelease={
          item && keys.length > 0 ? () => verifyAndRelease(props, item.name, { item, keys }) : undefined
        }
      />
    </>
  );
}
