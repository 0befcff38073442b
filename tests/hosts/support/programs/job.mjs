// The main job, the same in every host. Each host imports the package in its own way and passes
// it in. Both models are scripted, and nothing here uses the network.

export const SUBJECT = "請求書を直す 🧾";
export const SUMMARY = "Once more, money was changed to integer cents.";
export const HINT = "Integer cents keep coming up; shall we note that in project memory?";

/** A task is written, and then left alone until a reminder is due. */
export function idleHistory() {
  const step = (id, name, input) => [
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
    },
    { role: "tool", tool_call_id: id, content: "ok" },
  ];
  return [
    { role: "user", content: "Fix the invoices." },
    ...step("write", "TodoWrite", { todos: [{ content: SUBJECT, status: "in_progress" }] }),
    ...Array.from({ length: 7 }, (_, index) => step(`read${index}`, "Read", {})).flat(),
  ];
}

/** Runs `work`, and adds to its result how many wasm instances it started. */
export async function countingInstances(work) {
  const { Instance } = WebAssembly;
  let instances = 0;
  WebAssembly.Instance = new Proxy(Instance, {
    construct(target, args) {
      const instance = new target(...args);
      if ("onPreLlmRequest" in instance.exports) instances++;
      return instance;
    },
  });
  try {
    return { ...(await work()), instances };
  } finally {
    WebAssembly.Instance = Instance;
  }
}

/** Takes `createTap` of "shouldertap" and `shouldertap` of "shouldertap/fetch". */
export function job(createTap, fetchAdapter) {
  return countingInstances(async () => {
    const history = idleHistory();
    const tap = createTap({ llm: () => HINT });
    const sent = tap.onPreLlmRequest(history);
    const hints = await tap.onSummaryRefreshed(SUMMARY);
    tap.dispose();

    const echo = fetchAdapter({ fetch: async (_url, { body }) => new Response(body) });
    const tools = [{ type: "function", function: { name: "TodoWrite" } }];
    const response = await echo("http://127.0.0.1/v1/chat/completions", {
      method: "POST",
      body: JSON.stringify({ model: "scripted", messages: history, tools }),
    });
    return { history, sent, sentByAdapter: (await response.json()).messages, hints };
  });
}
