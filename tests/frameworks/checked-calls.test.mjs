// Checks on tool calls, in each real framework. The model is scripted.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MemorySaver } from "@langchain/langgraph";
import * as agents from "@openai/agents";
import * as ai from "ai";
import * as langchain from "langchain";
import { shouldertap as forAiSdk, untilDone } from "shouldertap/ai-sdk";
import { shouldertap as forLangChain } from "shouldertap/langchain";
import { shouldertap as forAgents } from "shouldertap/openai-agents";
import { shouldertap as forPi } from "shouldertap/pi";
import { z } from "zod";
import { assertAppendOnly, assertNoRefusal, serve } from "./checks.mjs";
import { modelOf as aiModel } from "./hosts/ai-sdk.mjs";
import { modelOf as langChainModel } from "./hosts/langchain.mjs";
import { modelOf as agentsModel } from "./hosts/openai-agents.mjs";
import { agentOf } from "./hosts/pi.mjs";
import { newest } from "./sets.mjs";

const TEST_FIRST = "Run the tests before every commit.";
const NO_ANY = "any 型は使わない。";
const checks = [
  {
    rule: TEST_FIRST,
    when: { run: "git commit" },
    after: { edit: "src/**" },
    needs: { run: "npm test" },
  },
  { rule: NO_ANY, when: { edit: "src/**", text: ": any" } },
];
const schemas = {
  bash: z.object({ command: z.string() }),
  write: z.object({ path: z.string(), content: z.string() }),
};
const bash = (command) => ({ name: "bash", input: { command } });
const write = (content) => ({ name: "write", input: { path: "src/a.ts", content } });
const commit = bash("git commit -m a");
const PROMPT = "Go. [chat a]";

const listOf = (make) => Object.entries(schemas).map(([name, schema]) => make(name, schema));
const recordOf = (make) => Object.fromEntries(listOf((name, schema) => [name, make(name, schema)]));

async function inAiSdk({ url, options, key, execute, agent }, call = ai.generateText, more) {
  const { continueOnStop, ...rest } = options;
  const taps = forAiSdk(rest);
  const tools = recordOf((_, inputSchema) => ai.tool({ inputSchema, execute, ...more }));
  const settings = {
    model: ai.wrapLanguageModel({ model: aiModel(url, "anthropic"), middleware: taps }),
    tools: taps.checked(tools, key),
    providerOptions: { shouldertap: { key, agent } },
    prompt: PROMPT,
    stopWhen: ai.stepCountIs(20),
  };
  for await (const result of continueOnStop ? untilDone(call, settings) : [await call(settings)]) {
    await result.consumeStream?.();
  }
}

async function inMastra({ url, options, key, execute, hasAiSdkTools }) {
  const { Agent } = await import("@mastra/core/agent");
  const { InMemoryStore } = await import("@mastra/core/storage");
  const { createTool } = await import("@mastra/core/tools");
  const { Memory } = await import("@mastra/memory");
  const taps = forAiSdk(options);
  const tools = recordOf((id, inputSchema) =>
    (hasAiSdkTools ? ai.tool : createTool)({
      ...(!hasAiSdkTools && { id }),
      description: id,
      inputSchema,
      execute,
    }),
  );
  const agent = new Agent({
    id: "main",
    name: "main",
    instructions: "Work.",
    model: ai.wrapLanguageModel({ model: aiModel(url, "anthropic"), middleware: taps }),
    memory: key && new Memory({ storage: new InMemoryStore() }),
    tools: taps.checked(tools, hasAiSdkTools && key),
  });
  await agent.generate(PROMPT, { memory: key && { thread: key, resource: "u" }, maxSteps: 20 });
}

const hosts = {
  "AI SDK": inAiSdk,
  "AI SDK, with streams and toModelOutput": (setup) =>
    inAiSdk(setup, ai.streamText, {
      async *execute(input) {
        yield { said: "Starting." };
        yield { said: await setup.execute(input) };
      },
      toModelOutput: ({ output }) => ({ type: "text", value: output.said.trim() }),
    }),
  ...(newest && { Mastra: inMastra }),
  LangChain: ({ url, options, key, execute }) =>
    langchain
      .createAgent({
        model: langChainModel(url, "anthropic"),
        tools: listOf((name, schema) => langchain.tool(execute, { name, schema })),
        middleware: [forLangChain(options)],
        checkpointer: key && new MemorySaver(),
      })
      .invoke({ messages: PROMPT }, { configurable: { thread_id: key }, recursionLimit: 50 }),
  "OpenAI Agents"({ url, options, key, execute, conversationId }) {
    const model = forAgents(agentsModel(url, "openai-responses"), options).conversation(key);
    const tools = listOf((name, parameters) =>
      agents.tool({ name, description: name, parameters, execute }),
    );
    const agent = new agents.Agent({ name: "main", model, tools: model.checked(tools) });
    return new agents.Runner({ tracingDisabled: true }).run(agent, PROMPT, {
      maxTurns: 20,
      conversationId,
    });
  },
  pi({ url, options, key, execute }) {
    const tools = listOf((name, schema) => ({
      name,
      description: name,
      parameters: z.toJSONSchema(schema, { target: "draft-7" }),
      execute: async (_, input) => ({ content: [{ type: "text", text: await execute(input) }] }),
    }));
    const agent = agentOf(url, "anthropic", { state: { tools }, sessionId: key });
    return forPi(options).attach(agent).prompt(PROMPT);
  },
};

/** Plays `replies`, and gives the requests and each call that ran, after the step that made it. */
async function play(t, host, replies, setup) {
  const script = ({ step }) =>
    replies[step - 1] ? { calls: replies[step - 1] } : { text: "Done." };
  const server = await serve(t, script);
  const ran = [];
  async function execute({ command, content }) {
    if ((command ?? content) === "fail") throw new Error("The disk is full.");
    ran.push(`${server.requests.length} ${command ?? content}`);
    return "It ran.";
  }
  await host({ url: server.url, options: { checks }, key: "a", execute, ...setup });
  assertNoRefusal(server);
  assertAppendOnly(server.requests);
  return { ran, requests: server.requests };
}

const quotesOf = (rule, requests) => requests.map(({ text }) => text.split(rule).length - 1);

async function assertPausesOnce(t, host, setup) {
  const replies = [[write("let a: any")], [commit, commit], [commit]];
  const { ran, requests } = await play(t, host, replies, setup);
  assert.deepEqual(ran, ["1 let a: any", "3 git commit -m a"]);
  assert.deepEqual(quotesOf(NO_ANY, requests), [0, 1, 1, 1]);
  assert.match(requests[1].text, /It ran\..*\[shouldertap check\]/);
  assert.deepEqual(quotesOf(TEST_FIRST, requests), [0, 0, 2, 2]);
}

for (const [name, host] of Object.entries(hosts)) {
  describe(name, () => {
    test("an edit gets a note, a command and its twin are paused, and the retry runs", (t) =>
      assertPausesOnce(t, host));

    test("the same with a store", (t) =>
      assertPausesOnce(t, host, { options: { checks, store: new Map() } }));

    if (!["OpenAI Agents", "Mastra"].includes(name)) {
      test("the same without a key", (t) => assertPausesOnce(t, host, { key: undefined }));
    }

    test("kept rules add not one byte, even where a tool throws", async (t) => {
      const replies = [[write("let a")], [bash("fail")], [bash("npm test")], [commit]];
      const checked = await play(t, host, replies);
      const plain = await play(t, host, replies, { options: {} });
      assert.deepEqual(checked.ran, ["1 let a", "3 npm test", "4 git commit -m a"]);
      assert.equal(checked.requests.at(-1).text, plain.requests.at(-1).text);
    });

    test("the call runs if the store fails, or if the conversation is not enabled", async (t) => {
      const store = { get: () => undefined, set: () => Promise.reject(new Error("down")) };
      for (const options of [{ store }, { enabled: () => false }]) {
        const setup = { options: { checks, ...options } };
        const { ran, requests } = await play(t, host, [[write("let a")], [commit]], setup);
        assert.deepEqual(ran, ["1 let a", "2 git commit -m a"]);
        assert.doesNotMatch(requests.at(-1).text, /shouldertap/);
      }
    });
  });
}

test("a sub-agent with its parent's key is paused once too", (t) =>
  assertPausesOnce(t, inAiSdk, { agent: "sub" }));

test("checks hold where the provider keeps the history", async (t) => {
  const [host, setup] = [hosts["OpenAI Agents"], { conversationId: "a" }];
  await assertPausesOnce(t, host, setup);
  await assertPausesOnce(t, host, { ...setup, options: { checks, store: new Map() } });
  const kept = await play(t, host, [[write("let a")], [bash("npm test")], [commit]], setup);
  assert.deepEqual(kept.ran, ["1 let a", "2 npm test", "3 git commit -m a"]);
});

for (const [name, setup] of [
  ["AI SDK"],
  ["LangChain"],
  ["pi"],
  ["OpenAI Agents"],
  ["OpenAI Agents", { conversationId: "a" }],
]) {
  const where = setup ? ", where the provider keeps the history" : "";
  test(`an edit that failed did not happen: ${name}${where}`, async (t) => {
    const { ran } = await play(t, hosts[name], [[write("fail")], [commit]], setup);
    assert.deepEqual(ran, ["2 git commit -m a"]);
  });
}

for (const name of ["AI SDK", "AI SDK, with streams and toModelOutput", "LangChain", "pi"]) {
  const skip = name === "pi" && !newest && "pi has finishTurn from 1.0";
  test(`a check on stops sends the agent on once: ${name}`, { skip }, async (t) => {
    const rule = "Run the tests before you finish.";
    const check = { rule, when: { stop: true }, after: checks[0].after, needs: checks[0].needs };
    const setup = { options: { checks: [check], continueOnStop: true } };
    const quotes = async (replies) =>
      quotesOf(rule, (await play(t, hosts[name], replies, setup)).requests);
    const [edit, runTests] = [[write("let a")], [bash("npm test")]];
    assert.deepEqual(await quotes([edit, undefined, runTests]), [0, 0, 1, 1], "it obeys");
    assert.deepEqual(await quotes([edit]), [0, 0, 1], "it stops again");
    assert.deepEqual(await quotes([edit, runTests]), [0, 0, 0], "it kept the rule");
  });
}

test("an edit that gives an array still gives the host that array", async (t) => {
  const outputs = new Set();
  const host = (setup) =>
    inAiSdk(setup, ai.generateText, {
      execute: async (input) => [await setup.execute(input)],
      toModelOutput: ({ output }) => (outputs.add(output), { type: "text", value: output.join() }),
    });
  await play(t, host, [[write("let a: any")]]);
  assert.deepEqual([...outputs], [["It ran."]]);
});

describe("Mastra", { skip: !newest && "it needs Node 22" }, () => {
  test("the AI SDK's tools are checked under the thread's key", (t) =>
    assertPausesOnce(t, inMastra, { hasAiSdkTools: true }));

  test("without a thread, a retry could not be told, so nothing is paused", async (t) => {
    const options = { checks: [{ rule: "Do not commit.", when: { run: "git commit" } }] };
    for (const hasAiSdkTools of [true, undefined]) {
      const { ran } = await play(t, inMastra, [[commit]], {
        options,
        key: undefined,
        hasAiSdkTools,
      });
      assert.deepEqual(ran, ["1 git commit -m a"]);
    }
  });
});
