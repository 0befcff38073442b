// Stand-ins for pi and opencode, which hand our layers what the real programs were recorded to.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { load } from "./support.mjs";

/** The calls of the story: `{ messages, stored, isResumed, isSummariser }`. */
export function recorded(host) {
  const text = readFileSync(new URL(`recorded/${host}.jsonl`, import.meta.url), "utf8");
  const lines = text.trim().split("\n");
  const messagesAt = (numbers) => numbers.map((at) => JSON.parse(lines[at]));
  return JSON.parse(lines.at(-1)).map((call) => ({
    ...call,
    messages: messagesAt(call.messages),
    stored: messagesAt(call.stored),
  }));
}

export async function startPi({ otherTools = [], ...given } = {}) {
  const [handlers, tools] = [[], [...otherTools]];
  let branch = [];
  const sessionManager = { getBranch: () => branch, getSessionId: () => "one" };
  const context = { sessionManager, isIdle: () => true, ...given };
  async function emit(name, event = {}) {
    let result;
    for (const it of handlers.filter((it) => it.name === name)) {
      result = (await it.handler(event, context)) ?? result;
    }
    return result;
  }
  const { default: extension } = await load("agents/pi/extension/shouldertap.js");
  await extension({
    on: (name, handler) => handlers.push({ name, handler }),
    registerTool: (tool) => tools.push(tool),
    registerCommand() {},
    getAllTools: () => tools,
    getActiveTools: () => tools.map(({ name }) => name),
  });
  await emit("session_start");
  async function send({ messages, stored }) {
    branch = stored;
    return (await emit("context_with_system", { messages }))?.messages ?? messages;
  }
  return { emit, tools, send };
}

export async function startOpencode({
  session = async () => ({}),
  directory = homedir(),
  permission = [],
} = {}) {
  let history = [];
  const prompts = [];
  const client = {
    app: { agents: async () => ({ data: [{ name: "build", permission }] }) },
    session: {
      get: async () => ({ data: await session() }),
      messages: async () => ({ data: history }),
      promptAsync: async ({ body }) => prompts.push(body),
    },
  };
  const { default: plugin } = await load("agents/opencode/plugin/plugin.js");
  const hooks = await plugin.server({ client, directory });
  async function send({ messages, stored, isSummariser }) {
    history = stored;
    const outgoing = [...messages];
    if (isSummariser) await hooks["experimental.session.compacting"]?.(messages[0].info);
    await hooks["experimental.chat.messages.transform"]?.({}, { messages: outgoing });
    return outgoing;
  }
  async function stop(stored) {
    history = stored;
    await hooks.event({ event: { type: "session.idle", properties: stored[0].info } });
    await new Promise(setImmediate);
  }
  return { hooks, send, stop, prompts };
}
