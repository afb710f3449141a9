import { Command, Group, Prose } from "../ui/index.ts";

const INSTALL = "go install github.com/agentconstitution/agent-constitution/agentcli@latest";

/** What to run on a computer before it is paired. */
export function AgentSetup() {
  return (
    <>
      <Group
        title="1. Install agentcli"
        padded
        footer={<Prose text="Without Go, run the release’s `install.sh`." />}
      >
        <Command text={INSTALL} />
      </Group>
      <Group
        title="2. Add its hooks"
        padded
        footer="It finds the agents on that computer, and shows what it will change first."
      >
        <Command text="agentcli init" />
      </Group>
    </>
  );
}
