import { contact } from "../inbox/sync.ts";
import { idle } from "../shell/presence.ts";
import { applyUpdate, updateReady } from "../shell/update.ts";
import { write } from "../storage/db.ts";
import type { Agent, StoredRequest } from "../storage/schema.ts";
import { Banner, Button, formatList } from "../ui/index.ts";
import { setAllowPlain } from "./plain.ts";

const names = (agents: Agent[]) => formatList(agents.map((agent) => agent.name));

/** What may be keeping requests from the owner. */
export function Banners({ agents, requests }: { agents: Agent[]; requests: StoredRequest[] }) {
  const paired = agents.filter((agent) => agent.state === "paired");
  const revoked = agents.filter((agent) => agent.state === "revoked");
  const unreachable = paired.filter(({ id }) => contact.value[id] === "unreachable");
  const holding = paired.filter(({ id }) => requests.some((r) => r.agentId === id && r.state === "held"));
  const deciding = requests.some((request) => request.state === "waiting");
  return (
    <>
      {idle.value && paired.length > 0 && (
        <Banner tone="neutral" icon="pause" title="Not checking while idle">
          Tap anywhere to check for requests.
        </Banner>
      )}
      {unreachable.length > 0 && (
        <Banner tone="warn" icon="offline" title="Can’t reach the relay">
          Requests from {names(unreachable)} may be missing. Your answers are kept, and sent when it is back.
        </Banner>
      )}
      {paired.some(({ id }) => contact.value[id] === "unstored") && (
        <Banner tone="bad" title="A message could not be stored">
          It stays on the relay for now. Free some space on this phone, or close the app and open it again.
        </Banner>
      )}
      {revoked.length > 0 && (
        <Banner
          tone="warn"
          title={`Disconnected: ${names(revoked)}`}
          action={
            <Button small to="/agents">
              See agents
            </Button>
          }
        />
      )}
      {holding.map((agent) => (
        <PlainOffer key={agent.id} agent={agent} />
      ))}
      {updateReady.value && !deciding && (
        <Banner
          icon="download"
          title="A new version is ready"
          action={
            <Button small onClick={applyUpdate}>
              Update now
            </Button>
          }
        />
      )}
    </>
  );
}

function PlainOffer({ agent }: { agent: Agent }) {
  const choose = (allow: boolean) => write((tx) => setAllowPlain(tx, agent, allow));
  const choices = (
    <>
      <Button small onClick={() => choose(false)}>
        Block these
      </Button>
      <Button small onClick={() => choose(true)}>
        Allow these
      </Button>
    </>
  );
  return (
    <Banner tone="warn" title={`Unencrypted request from ${agent.name}`} action={choices}>
      Scripts that ask with curl send these, but so could whoever controls the relay. Allow them only if you
      use such a script.
    </Banner>
  );
}
