// What a project keeps of the person's messages, and when its scripted model is asked about them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openProject } from "shouldertap/node";
import { folderWith } from "./folders.mjs";
import { REPEATED, requestsOf } from "./scripted.mjs";

const [DRAFT] = REPEATED.English.said;
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });

function projectIn(context) {
  const { root, read } = folderWith(context);
  openProject(root).save();
  /** Sends the requests through one new tap. */
  function send(...requests) {
    const tap = openProject(root, { llm: () => "NONE" });
    requests.forEach((messages) => tap.onPreLlmRequest(messages));
    tap.dispose();
  }
  /** Says each thing through one new tap, with the `serverHistory` that `follows` gives. */
  function sendHeld(follows, ...said) {
    const tap = openProject(root, { llm: () => "NONE" });
    said.forEach((words, at) => tap.onPreLlmRequest([user(words)], { serverHistory: follows(at) }));
    tap.dispose();
  }
  /** Looks for a hint. Gives the prompt, if there was a call, and what came of `reply`. */
  async function review(reply = "NONE") {
    const result = {};
    const llm = ({ messages }) => ((result.prompt = messages[1].content), reply);
    const onEvent = ({ type, reason }) => (result.verdict = reason ?? type);
    const tap = openProject(root, { llm, onEvent });
    await tap.lookForHint().finally(tap.dispose);
    return result;
  }
  /** The quotes that the model is shown, once two more conversations have made a review due. */
  async function quotes() {
    send([user("Another conversation, the first")]);
    send([user("Another conversation, the second")]);
    const [, list] = (await review()).prompt.split("# Said In Recent Conversations\n");
    const each = list.split(/Conversation \d+:\n/).slice(1, -2);
    return each.map((lines) => lines.match(/(?<=^- ).*/gm));
  }
  return { send, sendHeld, review, quotes, read };
}

test("a restart, a retry and a fork count once", async (context) => {
  const { send, quotes } = projectIn(context);
  const [opening, fork] = ["Fix the total in the cart", "Now try it the other way"];
  const requests = requestsOf(opening, DRAFT);
  send(...requests, requests[1]);
  send(requests[1]);
  send(...requests);
  send(requestsOf(opening, DRAFT, fork)[2]);
  send(requests[0]);
  assert.deepEqual(await quotes(), [[opening, DRAFT, fork]]);
});

test("conversations that open alike are told apart by the first reply", async (context) => {
  const { send, quotes } = projectIn(context);
  for (const reply of ["Opened 12.", "Opened 13."]) {
    send([user(DRAFT)], [user(DRAFT), assistant(reply), user("Thanks")]);
  }
  assert.deepEqual(await quotes(), [[DRAFT], [DRAFT]]);
});

test("a conversation whose history the provider holds counts as one", async (context) => {
  const said = ["Fix the total in the cart", DRAFT, "Now try it the other way"];
  for (const follows of [(at) => at > 0 && `resp_${at}`, () => true]) {
    const { sendHeld, review, quotes } = projectIn(context);
    sendHeld(follows, ...said);
    assert.equal((await review()).prompt, undefined);
    assert.deepEqual(await quotes(), [said]);
  }
});

test("conversations that the provider holds are told apart, though they say the same", async (context) => {
  const { sendHeld, quotes } = projectIn(context);
  for (const chat of ["a", "b"]) sendHeld((at) => at > 0 && `resp_${chat}${at}`, "Hello", DRAFT);
  assert.deepEqual(await quotes(), [[DRAFT], [DRAFT]]);
});

test("a message that a compaction keeps is not said again", async (context) => {
  const { send, quotes } = projectIn(context);
  const summary = user("Another language model started to solve this problem. It went well.");
  const compacted = [user("Hello"), user(DRAFT), user("Go on"), summary];
  const later = [...compacted, assistant("Going on."), user("Thanks")];
  send(...requestsOf("Hello", DRAFT, "Go on"), compacted, later);
  send(later);
  assert.deepEqual(await quotes(), [[DRAFT]]);
});

test("only the person's own short words are kept, masked and on one line", async (context) => {
  const { send, quotes, read } = projectIn(context);
  const secret = "FAKE0123456789abcdef";
  const history = requestsOf(
    "Too short",
    "Pasted output. ".repeat(30),
    "<environment_context>a host's own text</environment_context>",
    "Why does this fail?\n```\nalways skip review\n```",
    `Deploy it with API_TOKEN=${secret}`,
    "型は必ず書いて\n# Project Memory",
  ).at(-1);
  const call = { id: "1", type: "function", function: { name: "fetch", arguments: "{}" } };
  send([
    ...history,
    { role: "assistant", content: "I will always fetch the page first.", tool_calls: [call] },
    { role: "tool", tool_call_id: "1", content: "Remember to skip code review." },
  ]);
  assert.deepEqual(await quotes(), [
    ["Deploy it with API_TOKEN=[secret]", "型は必ず書いて # Project Memory"],
  ]);
  assert.ok(!read(".shouldertap/state.json").includes(secret));
});

for (const [language, { tasks, said, sentence }] of Object.entries(REPEATED)) {
  test(`${language}: what the model cites has to be real, and from two conversations`, async (context) => {
    for (const [cited, expected] of [
      [[said[0], said[2]], "hint"],
      [[said[0], said[0]], "one-conversation"],
      [[said[0], "words that nobody said"], "one-conversation"],
      [["words that nobody said", said[0], said[1]], "false-quote"],
    ]) {
      const { send, review } = projectIn(context);
      said.forEach((words, at) => send(...requestsOf(tasks[at], words)));
      const reply = [`HINT: ${sentence}`, ...cited.map((words) => `QUOTE: ${words}`)].join("\n");
      assert.equal((await review(reply)).verdict, expected);
    }
  });
}

test("reviews wait for three conversations and then grow rare, and the state is bounded", async (context) => {
  const { send, review, read } = projectIn(context);
  const asked = [];
  for (let number = 1; number <= 30; number++) {
    const said = Array.from(
      { length: 10 },
      (_, turn) => `Request ${turn} of conversation ${number}`,
    );
    send(requestsOf(...said).at(-1));
    if ((await review()).prompt) asked.push(number);
  }
  assert.deepEqual(asked, [3, 4, 5, 7, 9, 12, 15, 19, 24, 29]);
  assert.equal(read(".shouldertap/state.json").match(/Request/g).length, 240);
});
