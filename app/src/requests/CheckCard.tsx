import { useState } from "preact/hooks";
import { Awaiting } from "../devices/Awaiting.tsx";
import type { ApprovalPlan, CardProps } from "../features/feature.ts";
import { featuresFor } from "../features/list.ts";
import { hostName } from "../integrity/hosts.ts";
import { Actions, AgentText, Banner, Button, Field, Form, IconButton, Sheet, Slot } from "../ui/index.ts";
import { type Check, decide, MAX_NOTE, type RuleRef } from "./check.ts";
import { fieldsOf } from "./checkFields.ts";
import { GuardedButton } from "./GuardedButton.tsx";
import { tellOutcome } from "./tell.tsx";
import "./check.css";

/** A request for approval. What agentcli found is kept apart from what the agent says. */
export function CheckCard({ agent, request }: CardProps<Check>) {
  const check = request.body;
  const { origin } = check;
  const found = check.findings.map((finding) => finding.summary);
  const ownWords = found.length === 0 && check.source === "check";
  const [plan, setPlan] = useState<ApprovalPlan>();
  const [noting, setNoting] = useState(false);

  async function answer(decision: "approved" | "denied", options: Parameters<typeof decide>[2]) {
    await decide(request, decision, options);
    tellOutcome(request);
  }
  return (
    <>
      {request.plain && (
        <Banner tone="warn" title="Unencrypted">
          The relay could have read or written this.
        </Banner>
      )}
      {ownWords ? (
        <Claims check={check} headline={request.title} />
      ) : (
        <Findings lines={found.length > 0 ? found : [request.title]} />
      )}
      <Stakes lines={check.stakes ?? []} />
      {check.command && <AgentText code text={check.command} />}
      {check.params && <Params json={check.params} />}
      <dl class="facts">
        <Fact name="Tool" text={check.command && !check.params ? "" : check.tool} />
        <Fact name="Folder" text={check.cwd} />
        <Fact name="Project" text={isFolder(origin?.project, check.cwd) ? "" : origin?.project} />
        <Fact name="Branch" text={origin?.branch} />
        <Fact name="Host" text={origin?.host && hostName(origin.host)} />
        <Fact name="Conversation" text={origin?.conversation} />
        {rulesOf(check).map((rule) => (
          <RuleFact rule={rule} />
        ))}
      </dl>
      {!ownWords && <Claims check={check} />}
      <Awaiting tally={request.status?.tally ?? check.tally} />
      {!request.plain &&
        featuresFor(agent).map(
          ({ approvalExtra }) =>
            approvalExtra && <Slot load={approvalExtra} props={{ agent, request, setPlan }} />,
        )}
      <Actions>
        <div class="deny">
          <Button kind="danger" onClick={() => answer("denied", {})}>
            Deny
          </Button>
          {!request.plain && (
            <IconButton icon="edit" label="Deny with a note" onClick={() => setNoting(true)} />
          )}
        </div>
        <GuardedButton onClick={() => answer("approved", { plan })}>{plan?.label ?? "Approve"}</GuardedButton>
      </Actions>
      {noting && <NoteSheet onDeny={(note) => answer("denied", { note })} onClose={() => setNoting(false)} />}
    </>
  );
}

/** A project is named with ~ for the home. Where it is the call's folder, once is enough. */
const isFolder = (project = "", cwd: string) =>
  cwd === project || (project.startsWith("~/") && cwd.endsWith(project.slice(1)));

/** A long text in large type would push all else off the screen. */
const sizeFor = (headline: string) => (headline.length > 120 ? "" : "title");

function Findings({ lines }: { lines: string[] }) {
  return (
    <h2 class={`headline ${sizeFor(lines.join(""))}`}>
      {lines.map((line) => (
        <span class="sentence">
          <AgentText text={line} />
        </span>
      ))}
    </h2>
  );
}

/** What agentcli saw that the call would destroy. */
function Stakes({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <ul class="stakes" aria-label="At stake">
      {lines.map((line) => (
        <li class="sentence">
          <AgentText text={line} />
        </li>
      ))}
    </ul>
  );
}

/** All of a tool's parameters: as fields where nothing is lost by that, or else as they came. */
function Params({ json }: { json: string }) {
  const shown = fieldsOf(json);
  if (!shown) return <AgentText code text={json} />;
  return (
    <dl class="params">
      {shown.map(([name, value]) => (
        <div>
          <dt>
            <AgentText text={name} />
          </dt>
          <dd>
            <AgentText code text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The gate names a built-in reason only in `ruleTitle`. In a check, that is the agent's own claim. */
function rulesOf({ source, ruleTitle, directives }: Check): RuleRef[] {
  const builtIn = source === "gate" && ruleTitle && !directives.some(({ title }) => title === ruleTitle);
  return builtIn ? [{ id: "", title: ruleTitle }, ...directives] : directives;
}

function RuleFact({ rule: { title, file, project } }: { rule: RuleRef }) {
  return (
    <div>
      <dt>Rule</dt>
      <dd>
        {project && <span class="muted">The repository says: </span>}
        <AgentText text={title} />
        {file && (
          <p class="footnote">
            From <AgentText text={file} />
          </p>
        )}
      </dd>
    </div>
  );
}

function Fact({ name, text }: { name: string; text?: string }) {
  if (!text) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <AgentText text={text} />
      </dd>
    </div>
  );
}

/** The agent's own words. With a headline they lead the card, as there is nothing else to go by. */
function Claims({ check, headline }: { check: Check; headline?: string }) {
  const voluntary = check.source === "check";
  const claims = [voluntary && !headline ? check.actionDescription : "", check.reason].filter(Boolean);
  const cited =
    voluntary && !check.directives.some(({ title }) => title === check.ruleTitle) && check.ruleTitle;
  if (!headline && !cited && claims.length === 0) return null;
  return (
    <blockquote class="claims">
      <p class="footnote">The agent says</p>
      {headline && (
        <h2 class={sizeFor(headline)}>
          <AgentText text={headline} />
        </h2>
      )}
      {claims.map((claim) => (
        <p>
          <AgentText text={claim} />
        </p>
      ))}
      {cited && (
        <p class="muted">
          Under the rule “<AgentText text={cited} />”
        </p>
      )}
    </blockquote>
  );
}

function NoteSheet({ onDeny, onClose }: { onDeny(note: string): Promise<void>; onClose(): void }) {
  const [note, setNote] = useState("");
  return (
    <Sheet title="Deny with a note" onClose={onClose}>
      <Form onSubmit={() => onDeny(note.trim())}>
        <Field
          label="Note for the agent"
          placeholder="What should it do instead?"
          rows={3}
          maxLength={MAX_NOTE}
          value={note}
          onInput={setNote}
        />
        <Button kind="danger" submit>
          Deny and send note
        </Button>
      </Form>
    </Sheet>
  );
}
