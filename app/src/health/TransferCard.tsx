import { can } from "../storage/agents.ts";
import { type ReadTx, write } from "../storage/db.ts";
import type { Agent } from "../storage/schema.ts";
import {
  Actions,
  AgentText,
  Banner,
  Button,
  formatDateTime,
  Group,
  Progress,
  Row,
  useLive,
} from "../ui/index.ts";
import { unsent } from "../inbox/outbox.ts";
import { CAN_FORGET } from "./holdings.ts";
import { wakeSender } from "./sender.ts";
import { type Answer, labelsOf, listTransfers, sendAgain, stopSending, type Transfer } from "./transfers.ts";
import { counted, period } from "./wording.ts";

interface Props {
  agent: Agent;
  transfer: Transfer;
}

export function TransferCard({ agent, transfer }: Props) {
  const { answer, sequence, undated, stoppedAt, withdrawal } = transfer;
  const stopped = stoppedAt !== undefined && (!answer || answer.error !== "");
  if (stopped || withdrawal) {
    return (
      <Group title={`${stopped ? "Stopped" : "Withdrawal,"} ${formatDateTime(stoppedAt ?? sequence)}`} padded>
        {stopped ? (
          <Stopped agent={agent} transfer={transfer} />
        ) : (
          <Withdrawal agent={agent} transfer={transfer} />
        )}
      </Group>
    );
  }
  const arrived = answer && !answer.error;
  const title = `${arrived ? "Shared" : "Share of"} ${formatDateTime(sequence)}`;
  const footer = undated > 0 && `${counted(undated, "record")} with an unreadable date stayed on this phone.`;
  return (
    <Group title={title} footer={footer} padded={!arrived}>
      {stoppedAt && <Row icon="alert" tone="warn" title={`${agent.name} had it before you stopped it`} />}
      {!answer ? (
        <Waiting agent={agent} transfer={transfer} />
      ) : answer.error ? (
        <Refused title={`${agent.name} stored nothing`} answer={answer} />
      ) : (
        <Arrived answer={answer} chosen={transfer.selection.metrics} />
      )}
    </Group>
  );
}

/** How many of this round's parts have reached the relay. */
function useSent({ agent, transfer }: Props): number {
  const count = async (tx: ReadTx) => {
    const waiting = (await unsent(tx, agent.id)).filter((item) => item.id.startsWith(transfer.id));
    // Read together, or a part that was just queued would count as sent.
    const stored = (await listTransfers(tx, agent.id)).find(({ id }) => id === transfer.id);
    return Math.max(0, (stored?.queued ?? 0) - waiting.length);
  };
  return useLive(count, [agent.id, transfer.id]).value ?? 0;
}

function Refused({ title, answer }: { title: string; answer: Answer }) {
  return (
    <Banner tone="bad" title={title}>
      <AgentText text={answer.error} />
    </Banner>
  );
}

function Stopped({ agent, transfer }: Props) {
  const recalled = useSent({ agent, transfer }) >= transfer.parts;
  if (transfer.parts === 0) return <p role="status">Nothing left this phone.</p>;
  if (transfer.answer) return <p role="status">{agent.name} confirms that it stored none of it.</p>;
  return (
    <p role="status">
      {recalled
        ? `Recalled from the relay. If ${agent.name} had already collected it, that will show here.`
        : "Recalling what may have reached the relay. Keep the app open, and online."}
    </p>
  );
}

function Withdrawal({ agent, transfer }: Props) {
  const { answer, selection } = transfer;
  const sent = useSent({ agent, transfer }) > 0;
  const what = labelsOf(selection.metrics) || "all health data";
  if (answer?.error) return <Refused title={`${agent.name} removed nothing`} answer={answer} />;
  if (answer) return <p role="status">{`${agent.name} confirms that it removed ${what}.`}</p>;
  return (
    <p role="status">
      <strong>Not removed yet: {what}.</strong>{" "}
      {sent
        ? `${agent.name} ${can(agent, CAN_FORGET) ? "does that at its next heartbeat" : "needs a newer agentcli for that"}.`
        : "This has not left the phone. Keep the app open."}
    </p>
  );
}

function Waiting({ agent, transfer }: Props) {
  const { id, parts, records } = transfer;
  const sent = useSent({ agent, transfer });
  const held = async (tx: ReadTx) =>
    (await unsent(tx, agent.id)).find((item) => item.id.startsWith(id))?.heldUntil;
  const heldUntil = useLive(held, [agent.id, id]).value;
  async function stop() {
    await write((tx) => stopSending(tx, agent, id));
    await wakeSender();
  }
  async function again() {
    await write((tx) => sendAgain(tx, agent.id, id));
    await wakeSender();
  }
  return (
    <>
      {sent < parts ? (
        <>
          <p role="status">
            {heldUntil
              ? `The relay takes no more today. Open the app after ${formatDateTime(heldUntil)} to go on.`
              : `Sending ${counted(records, "record")}. Keep the app open.`}
          </p>
          <Progress label="Sending" value={sent / parts} />
        </>
      ) : (
        <p role="status">
          <strong>Waiting for {agent.name}.</strong> It collects the {counted(records, "record")} at its next
          heartbeat, or when you ask it to sync health data.
        </p>
      )}
      <Actions>
        <Button small disabled={sent < parts} onClick={again}>
          Send again
        </Button>
        <Button small onClick={stop}>
          Stop sending
        </Button>
      </Actions>
    </>
  );
}

function Arrived({ answer, chosen }: { answer: Answer; chosen: string[] }) {
  const missing = labelsOf(chosen.filter((key) => !answer.metrics[key]));
  return (
    <>
      <Row
        icon="check"
        tone="good"
        title={`${counted(answer.days, "day")} arrived`}
        detail={<AgentText text={period(answer)} />}
      />
      {answer.warnings.map((warning) => (
        <Row key={warning} icon="alert" tone="warn" title={<AgentText text={warning} />} />
      ))}
      <Row title="With data" detail={labelsOf(chosen.filter((key) => answer.metrics[key])) || "None"} />
      {missing && <Row title="No data" detail={missing} />}
    </>
  );
}
