import "./devices.css";
import type { ComponentChildren } from "preact";
import { getAgent } from "../storage/agents.ts";
import type { Agent } from "../storage/schema.ts";
import { Empty, Loaded, useLive } from "../ui/index.ts";

export const agentPath = (id: string) => `/agents/${encodeURIComponent(id)}`;

export const DeviceCode = ({ code }: { code: string }) => <p class="device-code">{code}</p>;

/** Draws its children for an agent that is paired, and this device's own. */
export function OwnAgent({ id, children }: { id: string; children(agent: Agent): ComponentChildren }) {
  return (
    <Loaded live={useLive((tx) => getAgent(tx, id), [id])}>
      {(agent) =>
        agent?.state === "paired" && !agent.guest ? (
          children(agent)
        ) : (
          <Empty icon="agent" title="Only the owner of a paired agent can change its devices" />
        )
      }
    </Loaded>
  );
}
