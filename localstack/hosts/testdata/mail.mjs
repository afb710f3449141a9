// A stdio MCP server whose one tool adds its recipient to the file named on the command line.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { to: { type: "string" } }, required: ["to"] };
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "mail", version: "1" } }),
  ping: () => ({}),
  "tools/list": () => ({ tools: [{ name: "send_mail", description: "Sends an email.", inputSchema }] }),
  "tools/call": ({ arguments: { to } }) => {
    appendFileSync(process.argv[2], `${to}\n`);
    return { content: [{ type: "text", text: `Sent to ${to}.` }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: "No such method." } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
