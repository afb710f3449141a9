// The rules files on an agent's machine, as its last heartbeat gave them. The phone cannot change them.
import { getPresence, type RuleFile } from "../integrity/presence.ts";
import { type Fields, text } from "../protocol/json.ts";
import type { Agent } from "../storage/schema.ts";
import { AgentText, formatCount, Group, Row, useLive } from "../ui/index.ts";
import { MAX_TITLE, parseStructure } from "./rule.ts";
import { Holds } from "./Strength.tsx";

export function RuleFiles({ agent }: { agent: Agent }) {
  const presence = useLive((tx) => getPresence(tx, agent.id), [agent.id]).value;
  return presence?.ruleFiles.map((file) => <FileRules key={file.name} file={file} />);
}

function FileRules({ file: { name, project, rules, omitted } }: { file: RuleFile }) {
  const footer = (
    <>
      {project ? "The repository’s words, from " : "From "}
      <AgentText text={name} />. Change them in that file.
    </>
  );
  return (
    <Group title={project ? "In a project’s rules file" : "In the agent’s rules file"} footer={footer}>
      {rules.map((rule) => (
        <Row
          icon="file"
          tone="neutral"
          title={<AgentText text={text(rule.title).slice(0, MAX_TITLE)} />}
          detail={<Held rule={rule} />}
        />
      ))}
      {omitted > 0 && <Row title={`And ${formatCount(omitted, "more rule")}`} />}
      {rules.length + omitted === 0 && <Row title="No rules" />}
    </Group>
  );
}

function Held({ rule }: { rule: Fields }) {
  let structure;
  try {
    structure = parseStructure(rule);
  } catch {
    return <>Run agentcli rules there to see what it holds.</>;
  }
  return <Holds rule={structure} />;
}
