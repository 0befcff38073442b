// The tool loop that a user of a plain client writes. `api` holds what differs between clients.
import { shouldertap } from "shouldertap/fetch";
import { jsonSchemaOf, load, results, save, SUB_SYSTEM, SYSTEM } from "./common.mjs";

export function startLoop({ disk, options, builtIn, keyed = true, held }, apiOf) {
  const adapter = shouldertap(options);
  const api = apiOf(adapter);
  const toolsOf = (...names) => [
    ...[...names, ...(builtIn ? [] : ["write_todos"])].map((n) => api.tool(n, jsonSchemaOf(n))),
    ...(builtIn ? adapter.taskTools(api.format) : []),
  ];

  async function execute(call, chat, key, history) {
    if (call.name.startsWith("Task")) return adapter.runTaskTool(call, { key, history });
    if (call.name !== "delegate") return results[call.name];
    const headers = { "x-shouldertap-key": chat, "x-shouldertap-agent": "sub" };
    const request = { system: SUB_SYSTEM, tools: toolsOf("work"), headers };
    await loop([api.user(call.input.input)], request, chat);
    return "Delegated.";
  }

  /** `server` is `{ id, known }`: the last reply, and how many messages the server holds. */
  async function loop(history, request, chat, key, server) {
    for (;;) {
      const messages = history.slice(server?.known ?? 0);
      const { id, said, calls } = await api.send({ ...request, messages, server, chat });
      history.push(...said);
      if (server) Object.assign(server, { id, known: history.length });
      if (calls.length === 0) return;
      const outputs = await Promise.all(calls.map((call) => execute(call, chat, key, history)));
      history.push(...api.results(calls.map((call, at) => ({ ...call, output: outputs[at] }))));
    }
  }

  async function turn(chat, text, image) {
    const history = [...load(disk, chat), api.user(text, image)];
    const key = keyed ? chat : undefined;
    const headers = key && held !== "conversation" ? { "x-shouldertap-key": key } : {};
    if (held && !disk.has(`server ${chat}`)) disk.set(`server ${chat}`, {});
    const request = { system: SYSTEM, tools: toolsOf("work", "delegate"), headers };
    await loop(history, request, chat, key, disk.get(`server ${chat}`));
    save(disk, chat, history);
  }

  return { adapter, turn, stored: (chat) => load(disk, chat) };
}
