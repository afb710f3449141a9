// The official SDK's client, driven by lines of {id, name, arguments} or {cancel: id}.
// Usage: node client.mjs MODULES COMMAND [ARG]...
import { createInterface } from "node:readline";

const [modules, command, ...args] = process.argv.slice(2);
const sdk = `${modules}/@modelcontextprotocol/sdk/dist/esm/client`;
const { Client } = await import(`${sdk}/index.js`);
const { StdioClientTransport } = await import(`${sdk}/stdio.js`);

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
console.log("tools:", (await client.listTools()).tools.map((tool) => tool.name).join(" "));

const running = new Map();
for await (const line of createInterface({ input: process.stdin })) {
  const { id, cancel, ...call } = JSON.parse(line);
  if (cancel) {
    running.get(cancel).abort();
    continue;
  }
  running.set(id, new AbortController());
  const onprogress = ({ message }) => console.log(`${id} progress: ${message}`);
  client.callTool(call, undefined, { signal: running.get(id).signal, onprogress, timeout: 120_000 }).then(
    (result) => console.log(`${id} ${result.isError ? "error" : "ok"}: ${result.content[0].text}`),
    (error) => console.log(`${id} failed: ${error}`),
  );
}
await client.close();
