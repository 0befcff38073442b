import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readFileSync, statSync, utimesSync } from "node:fs";
import { project } from "../js/learn/project.mjs";
import { answer, codex, jsonLines, say } from "../js/replay/transcripts.mjs";
import { zstdFrame } from "../js/transcripts/support.mjs";
import { assertAccessible, button, pageTest, press, see, visit } from "./browser.mjs";
import { drop, onDisk, PNG, requestsFrom } from "./files.mjs";
import { chooseServer, connect } from "./scripted-server.mjs";

const SECRET = ["FAKE", "0123456789", "abcdef"].join("");
const MEMORY = "# Rules\n\n- Write tests.\n- Always open a draft pull request.\n";
const RULES = { "Use pnpm, not npm.": "pnpm", "Always open a draft pull request.": "draft" };

/** A project on disk with three conversations in `chats`, and the Learn view. */
async function start(page, t, files = { "app/CLAUDE.md": MEMORY }) {
  const disk = project(t, files);
  const pnpm = "Use pnpm here, not npm.";
  const draft = "Open a draft pull request <b id=bold>please</b>.";
  disk.conversation("a", [pnpm, draft, `Deploy with API_TOKEN=${SECRET} now.`]);
  disk.conversation("b", ["No, use pnpm, not npm.", draft]);
  disk.conversation("c", [pnpm]);
  await visit(page, "Learn");
  await page.locator(".learn").waitFor();
  return disk;
}

/** A scripted judge: it names each of `RULES` whose word is in an excerpt. */
function judge(prompt) {
  const excerpts = [...prompt.matchAll(/^\[(\d+)\] .*/gm)];
  const found = Object.entries(RULES).flatMap(([rule, word]) => {
    const numbers = excerpts.filter(([line]) => line.includes(word)).map(([, number]) => number);
    return numbers.length > 0 ? `RULE: ${rule}\nSAID: ${numbers}` : [];
  });
  return { content: found.join("\n") || "NONE" };
}

/** Chooses a scripted server, whose `reply` gives a delta, `{ delta, usage }` or an HTTP status. */
async function useServer(page, t, reply) {
  async function background({ body, delta, refuse, send, response }) {
    const given = await reply(body);
    if (given.usage) {
      delta(given.delta, "stop");
      send({ choices: [], usage: given.usage });
      return response.end("data: [DONE]");
    }
    return typeof given === "number" ? refuse(given, "") : delta(given);
  }
  await connect(page, t, assert.fail, { background });
  return page.getByLabel("Base URL").inputValue();
}

const card = (page, text) => page.locator(".rule", { has: page.locator("h4", { hasText: text }) });
const rules = (page) => page.locator(".rule h4").allInnerTexts();

async function add(page, text, wording) {
  await button(card(page, text), "Add to memory…").click();
  await page.getByLabel("The line to add").fill(wording);
  await see(page, `+ - ${wording}`);
  await press(page, "Add this line");
  await see(page, `Added: ${wording}`);
}

async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
}

pageTest("with no model, Learn lists what the command lists, and calls nobody", async (page, t) => {
  const { path, learn } = await start(page, t);
  const fetched = requestsFrom(page);
  await drop(page, path("chats"), path("app/CLAUDE.md"));
  await see(page, "3 conversations read");
  await see(page, "Said in 3 conversations · unjudged");
  await see(page, "Choose your own with the model button");
  const { suggestions } = await learn();
  assert.equal(suggestions.length, 2);
  assert.deepEqual(
    await rules(page),
    suggestions.map(({ rule }) => rule),
  );
  const quotes = suggestions.flatMap(({ quotes }) => quotes.map(({ text }) => text));
  assert.deepEqual(await page.locator(".quotes q").allTextContents(), quotes);
  await see(page, "Mar 4, 2026");
  assert.equal(await page.locator("#bold").count(), 0);
  assert.deepEqual(fetched, []);
});

pageTest("nothing is sent without a yes, and then just what was shown", async (page, t) => {
  const { path, run } = await start(page, t);
  const sent = [];
  const fetched = requestsFrom(page);
  const address = await useServer(page, t, ({ messages }) => {
    sent.push(messages);
    return judge(messages[0].content);
  });
  await drop(page, path("chats"));
  await see(page, "3 conversations read");
  await page.getByLabel("Choose a memory file").setInputFiles(path("app/CLAUDE.md"));
  await see(page, /4 excerpts from 3 conversations, CLAUDE.md and .*; likely secrets are masked/);
  await see(page, /About \d+ tokens in 1 prompt/);
  await see(page, `loopback at ${address}`);
  await page.getByText("Read it first").click();
  const shown = await page.locator(".prompts pre").textContent();
  assert.equal(`${shown}\n`, (await run(["learn", "../chats", "--dry-run"])).stdout);
  assert.match(shown, /API_TOKEN=\[secret\]/);
  assert.ok(!shown.includes(SECRET));
  await assertAccessible(page, "the question");
  assert.deepEqual(fetched, []);

  await press(page, "Send it");
  await card(page, Object.keys(RULES)[1]).waitFor();
  await see(page, "Memory already holds this");
  assert.deepEqual(sent, [[{ role: "user", content: shown }]]);
  assert.deepEqual(await rules(page), Object.keys(RULES));
  assert.equal(await page.locator(".learn").getByText("unjudged").count(), 0);

  // The answer was paid for, so neither a reload nor the same folder asks for it again.
  await page.reload();
  await drop(page, path("chats"), path("app/CLAUDE.md"));
  await see(page, "Memory file: CLAUDE.md");
  assert.deepEqual(await rules(page), Object.keys(RULES));
  assert.equal(await button(page, "Send it").count(), 0);
  assert.equal(fetched.length, 1);
});

pageTest("after NONE it says so, and asks again without losing a decision", async (page, t) => {
  const { path } = await start(page, t);
  const sent = [];
  await useServer(page, t, ({ messages: [{ content }] }) =>
    sent.push(content) === 1 ? { content: "NONE" } : judge(content),
  );
  await drop(page, path("chats"));
  await press(page, "Send it");
  await see(page, "the model found none");
  await assertAccessible(page, "the way on");

  await press(page, "Ask again…");
  await see(page, "4 excerpts from 3 conversations");
  assert.deepEqual([sent.length, await rules(page)], [1, []]);
  await press(page, "Send it");
  await button(card(page, "draft"), "Never").click();
  await see(page, "This will not be suggested again");

  await press(page, "Ask again…");
  await press(page, "Send it");
  await see(page, "1 rule dismissed earlier");
  assert.deepEqual([sent.length, await rules(page)], [3, ["Use pnpm, not npm."]]);
});

pageTest(
  "a failure, an unreadable answer and Stop each leave the rest to be sent",
  async (page, t) => {
    const { path, conversation } = await start(page, t);
    conversation(
      "d",
      Array.from({ length: 260 }, (_, at) => `Rename widget ${at} in the gadget module today.`),
    );
    const server = new EventEmitter();
    const script = [judge, () => 400, () => ({ content: "Nice weather." })];
    script.push(() => new Promise(() => server.emit("silent")));
    const sent = [];
    await useServer(page, t, ({ messages: [{ content }] }) =>
      (script[sent.push(content) - 1] ?? judge)(content),
    );
    await drop(page, path("chats"));
    await page.getByLabel("Most tokens in a prompt").selectOption("4000");
    await see(page, "in 2 prompts");
    await press(page, "Send it");
    await see(page, /refused the prompt \(400\).*smaller prompts.*Only what is still unanswered/);
    await see(page, "in 1 prompt");
    assert.deepEqual((await rules(page)).slice(0, 2), Object.keys(RULES));

    await press(page, "Send it");
    await see(page, "1 answer could not be read");
    await Promise.all([once(server, "silent"), press(page, "Send it")]);
    await press(page, "Stop");
    await press(page, "Send it");
    await button(page, "Ask again…").waitFor();
    assert.equal(sent.length, 5);
    assert.ok(sent.slice(1).every((prompt) => !prompt.includes("Deploy with")));
  },
);

pageTest(
  "a line is added only on the person's word, and the file keeps its form",
  async (page, t) => {
    const asSaved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const { path, read } = await start(page, t, {
      "app/CLAUDE.md": MEMORY,
      "windows/AGENTS.md": asSaved(MEMORY),
      "utf-16.md": Buffer.from(`\uFEFF${MEMORY}`, "utf16le"),
      "shift-jis.md": Buffer.from("8ec08d73", "hex"),
      "logo.png": PNG,
    });
    await drop(page, path("chats"), path("app/CLAUDE.md"));
    await button(card(page, "pnpm"), "Add to memory…").click();
    await page.getByLabel("The line to add").fill(" ");
    await see(page, "Write the rule on one line");
    await page.getByLabel("The line to add").fill("Write tests.");
    await see(page, "Memory holds that line already");
    await press(page, "Cancel");
    assert.equal(await button(page, "Download").count(), 0);

    await add(page, "pnpm", "pnpm を使う。");
    const changed = `${MEMORY}- pnpm を使う。\n`;
    assert.deepEqual(await download(page), ["CLAUDE.md", changed]);
    await press(page, "Copy the text");
    await button(page, "Copied").waitFor();
    assert.equal(await page.evaluate("navigator.clipboard.readText()"), changed);
    assert.equal(read("app/CLAUDE.md"), MEMORY);

    await drop(page, path("windows/AGENTS.md"));
    await press(page, "Use AGENTS.md");
    await see(page, "A copy of AGENTS.md has 1 new rule");
    await add(page, "draft", "Keep commits small.");
    for (const wrong of ["utf-16.md", "shift-jis.md", "logo.png"]) {
      await drop(page, path(wrong));
      await see(page, `${wrong} was left out: it is not UTF-8 text`);
    }
    assert.deepEqual(await download(page), [
      "AGENTS.md",
      asSaved(`${changed}- Keep commits small.\n`),
    ]);
  },
);

pageTest("tabs add to each other's work, and a reset clears them all", async (page, t) => {
  const { path } = await start(page, t);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await drop(page, path("chats/a.jsonl"), path("chats/b.jsonl"), path("app/CLAUDE.md"));
  await see(other, "2 conversations read");
  await add(page, "draft", "Keep commits small.");
  await button(card(other, "pnpm"), "Never").click();
  await see(page, "1 rule dismissed earlier");
  await drop(other, path("chats/c.jsonl"));
  await see(page, "3 conversations read");
  await drop(page, path("app/CLAUDE.md"));
  assert.deepEqual(await download(page), ["CLAUDE.md", `${MEMORY}- Keep commits small.\n`]);

  await press(other, "New chat");
  await press(other, "Reset everything");
  await page.locator(".learn .loaded").waitFor({ state: "hidden" });
  assert.deepEqual(await page.evaluate("caches.keys()"), []);
});

pageTest("a change of language stays in the view", async (page, t) => {
  await start(page, t);
  await visit(page, "日本語");
  await page.locator("html[lang=ja] .learn").waitFor();
  assert.match(page.url(), /#\/learn$/);
});

pageTest("Never holds over a reload, and can be undone", async (page, t) => {
  const { path } = await start(page, t);
  await drop(page, path("chats"));
  await button(card(page, "pnpm"), "Never").click();
  await press(page, "Undo");
  await button(card(page, "pnpm"), "Never").click();
  await see(page, "This will not be suggested again");
  await page.reload();
  await see(page, "1 suggestion");
  assert.equal(await card(page, "pnpm").count(), 0);
  await page.getByText("1 rule dismissed earlier").click();
  await press(page, "Undo");
  await see(page, "2 suggestions");

  await press(page, "Forget all this");
  await press(page, "Forget this project");
  await card(page, "pnpm").waitFor({ state: "detached" });
  assert.deepEqual(await page.evaluate("caches.keys()"), []);
});

const OTHER_MEMORY = "# Shop\n\n- Prices are in cents.\n";
const TABS = "Always indent with tabs, not spaces.";

/** As `start`, with a second project, `shop`, whose two conversations are in `shop-chats`. */
async function startWithTwo(page, t) {
  const disk = await start(page, t, { "app/CLAUDE.md": MEMORY, "shop/CLAUDE.md": OTHER_MEMORY });
  for (const name of ["x", "y"]) {
    const said = { cwd: disk.path("shop"), message: { role: "user", content: TABS } };
    disk.conversation(name, [said], `shop-chats/${name}.jsonl`);
  }
  return disk;
}

const chooseProject = (page, label) =>
  page.getByRole("combobox", { name: "Project", exact: true }).selectOption({ label });
const addedLines = (page) => page.locator(".changed li span").allInnerTexts();

pageTest("G7: a rule that was added to one project stays out of another's", async (page, t) => {
  const { path } = await startWithTwo(page, t);
  await drop(page, path("chats"), path("app/CLAUDE.md"));
  await add(page, "pnpm", "Use pnpm.");
  await button(card(page, "draft"), "Never").click();

  await drop(page, path("shop-chats"), path("shop/CLAUDE.md"));
  await see(page, "2 conversations read");
  assert.deepEqual(await rules(page), [TABS]);
  assert.equal(await page.getByText("dismissed earlier").count(), 0);
  await add(page, "tabs", "Use tabs.");
  assert.deepEqual(await download(page), ["CLAUDE.md", `${OTHER_MEMORY}- Use tabs.\n`]);

  await chooseProject(page, path("app"));
  await see(page, "3 conversations read");
  assert.deepEqual(await rules(page), []);
  assert.deepEqual(await download(page), ["CLAUDE.md", `${MEMORY}- Use pnpm.\n`]);

  // The other project's file, when it comes without its folder, is not taken unasked.
  await drop(page, path("shop/CLAUDE.md"));
  await see(page, `Is this the memory file of ${path("app")}?`);
  await see(page, "What you added to this project (1 rule) would go into a copy of it");
  await assertAccessible(page, "two projects and a question");
  await press(page, "No");
  assert.deepEqual(await download(page), ["CLAUDE.md", `${MEMORY}- Use pnpm.\n`]);
});

pageTest("G7: added lines are listed, outlive a reload, and can be undone", async (page, t) => {
  const { path, write } = await start(page, t);
  await drop(page, path("app/CLAUDE.md"));
  await see(page, "Memory file: CLAUDE.md");
  await drop(page, path("chats"));
  await add(page, "pnpm", "Use pnpm.");
  await add(page, "draft", "Keep commits small.");
  await see(page, "A copy of CLAUDE.md has 2 new rules");
  await page.reload();
  await see(page, "2 new rules");
  assert.deepEqual(await addedLines(page), ["Use pnpm.", "Keep commits small."]);

  await drop(page, path("app/CLAUDE.md"));
  await press(page, "Use CLAUDE.md");
  await see(page, "A copy of CLAUDE.md has 2 new rules");
  await button(page, "Undo").first().click();
  await button(card(page, "pnpm"), "Add to memory…").waitFor();
  const [, changed] = await download(page);
  assert.equal(changed, `${MEMORY}- Keep commits small.\n`);

  // Once the person's own file holds the line, it is no longer new.
  write("app/CLAUDE.md", changed);
  await drop(page, path("app/CLAUDE.md"));
  await press(page, "Use CLAUDE.md");
  await page.locator(".changed").waitFor({ state: "hidden" });
});

pageTest("G7: one drop of two projects keeps them apart until they are joined", async (page, t) => {
  const { path } = await startWithTwo(page, t);
  const sent = [];
  await useServer(page, t, ({ messages: [{ content }] }) => sent.push(content) && judge(content));
  await drop(page, path("chats"), path("shop-chats"), path("shop/CLAUDE.md"));
  await see(page, `Is this the memory file of ${path("app")}?`);
  await press(page, "Send it");
  await button(page, "Ask again…").waitFor();
  assert.doesNotMatch(sent[0], /tabs|cents/);

  await chooseProject(page, path("shop"));
  await see(page, "2 conversations read");
  await page.reload();
  await see(page, "2 conversations read");
  await press(page, "Join…");
  await press(page, "Join them");
  await see(page, "5 conversations read");
  await page.reload();
  await see(page, "1 excerpt from 2 conversations");
  assert.deepEqual(await rules(page), [...Object.keys(RULES), TABS]);
});

pageTest("G7: each agent's transcripts go to the project that they name", async (page, t) => {
  const codexIn = (cwd) =>
    jsonLines([
      { type: "session_meta", payload: { id: cwd, cwd } },
      ...[...codex([say(TABS), answer("Yes.")])].slice(1),
    ]);
  const said = { id: "1", type: "user", content: TABS };
  const call = { type: "tool_use", id: "1", name: "run", input: { cwd: "/elsewhere" } };
  const path = onDisk(t, {
    "all/a.jsonl": codexIn("C:\\仕事\\app"),
    "all/b.jsonl.zst": zstdFrame(codexIn("/shop")),
    "all/c.json": JSON.stringify({
      sessionId: "c",
      projectHash: "0123abcd".repeat(8),
      messages: [said],
    }),
    "all/d.json": JSON.stringify([
      { role: "user", content: TABS },
      { role: "assistant", content: [call] },
    ]),
  });
  await visit(page, "Learn");
  await page.locator(".learn").waitFor();
  await drop(page, path("all"));
  await see(page, "1 conversation read");
  const names = await page.locator(".projects > select option").allTextContents();
  assert.deepEqual(names, ["C:\\仕事\\app", "/shop", "Gemini CLI 0123abcd", "all"]);
});

pageTest("G7: what the first release stored opens, and is not paid for again", async (page, t) => {
  const { path } = await startWithTwo(page, t);
  const transcripts = ["a", "b", "c"].map((letter, conversation) => {
    const name = `chats/${letter}.jsonl`;
    utimesSync(path(name), 1, 1);
    const stamp = `${statSync(path(name)).size} 1000`;
    return { name, source: "claude-code", stamp, conversation, ids: `${letter} ` };
  });
  const [pnpm, draft] = Object.keys(RULES);
  const notes = {
    version: 1,
    transcripts,
    passages: [pnpm, draft].map((text) => ({ text, by_person: true, judged: true })),
    sayings: [0, 1].flatMap((passage) =>
      [0, 1].map((transcript) => ({ passage, transcript, time: "" })),
    ),
    findings: [pnpm, draft].map((rule, at) => ({
      rule,
      passages: [at],
      memory_line: "",
      contradicts: false,
    })),
    saved: [],
  };
  const content = `This keeps coming up: ${draft}`;
  const dismissed = [
    { id: "h2-aa1502e7", kind: "hint", status: "dismissed", content, rule: draft },
  ];
  await page.evaluate(async (text) => {
    await (await caches.open("shouldertap.1.learn")).put("learning", new Response(text));
  }, JSON.stringify({ notes, dismissed }));
  await page.reload();
  await useServer(page, t, assert.fail);
  await see(page, "1 rule dismissed earlier");
  assert.deepEqual(await rules(page), ["Use pnpm, not npm."]);

  await drop(page, path("shop-chats"));
  await see(page, "2 conversations read");
  await drop(page, path("chats"));
  await see(page, "3 conversations read");
  await page.reload();
  await button(page, "Ask again…").waitFor();
  await see(page, "1 rule dismissed earlier");
  assert.deepEqual(await rules(page), ["Use pnpm, not npm."]);
});

pageTest("G8: what one tab does stays, while another waits for the model", async (page, t) => {
  const { path } = await start(page, t);
  const server = new EventEmitter();
  await useServer(page, t, async ({ messages: [{ content }] }) => {
    server.emit("asked");
    await once(server, "answer");
    return judge(content);
  });
  await drop(page, path("chats/a.jsonl"), path("chats/b.jsonl"));
  await Promise.all([once(server, "asked"), press(page, "Send it")]);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(card(other, "pnpm"), "Never").click();
  await see(other, "This will not be suggested again");
  await drop(other, path("chats/c.jsonl"));
  await see(other, "3 conversations read");
  server.emit("answer");

  await card(other, Object.keys(RULES)[1]).waitFor();
  await see(page, "1 rule dismissed earlier");
  await page.reload();
  await see(page, "3 conversations read");
  await see(page, "1 rule dismissed earlier");
  await card(page, Object.keys(RULES)[1]).waitFor();
  assert.equal(await card(page, "Use pnpm here").count(), 0);
});

pageTest("G8: a line that is being typed outlives drops and a model's answer", async (page, t) => {
  const { path } = await start(page, t, { "app/CLAUDE.md": MEMORY, "logo.png": PNG });
  await useServer(page, t, () => ({ content: "NONE" }));
  await drop(page, path("chats"));
  await button(card(page, "pnpm"), "Add to memory…").click();
  await page.getByLabel("The line to add").fill("Install");
  await drop(page, path("logo.png"));
  await see(page, "logo.png was left out");
  await page.keyboard.type(" with");
  await drop(page, path("app/CLAUDE.md"));
  await see(page, "Memory file: CLAUDE.md");
  await page.keyboard.type(" pnpm.");
  await press(page, "Send it");
  await button(page, "Ask again…").waitFor();
  await press(page, "Add this line");
  assert.deepEqual(await download(page), ["CLAUDE.md", `${MEMORY}- Install with pnpm.\n`]);
});

pageTest("G8: Forget all this asks first, and can spare other projects", async (page, t) => {
  const { path } = await startWithTwo(page, t);
  await drop(page, path("chats"), path("shop-chats"));
  await press(page, "Forget all this");
  await see(page, "Asking a model again costs tokens again");
  await assertAccessible(page, "the question");
  await page.keyboard.press("Enter");
  await page.reload();
  await see(page, "3 conversations read");

  await press(page, "Forget all this");
  await press(page, "Forget this project");
  await see(page, "2 conversations read");
  const names = await page.evaluate(
    `caches.open("shouldertap.1.learn").then((it) => it.keys()).then((it) => it.length)`,
  );
  assert.equal(names, 2, "the list of projects, and one project's notes");
});

pageTest("G9: a README.md becomes the memory file only on a yes", async (page, t) => {
  const { path } = await start(page, t, { "README.md": "# App\n" });
  await drop(page, path("chats"), path("README.md"));
  await see(page, `Is this the memory file of ${path("app")}?`);
  await see(page, "No memory file yet");
  await press(page, "Use README.md");
  await see(page, "Memory file: README.md");
});

pageTest("G9: a CLAUDE.md inside the folder is offered as memory", async (page, t) => {
  const { path } = await start(page, t, { "chats/CLAUDE.md": MEMORY, "chats/README.md": "# App" });
  await drop(page, path("chats"));
  await press(page, "No");
  await page.locator(".learn").getByLabel("Choose a folder").setInputFiles(path("chats"));
  await button(page, "Use chats/CLAUDE.md").waitFor();
  assert.deepEqual(await page.locator(".offer button").allInnerTexts(), [
    "Use chats/CLAUDE.md",
    "No",
  ]);
  await press(page, "Use chats/CLAUDE.md");
  await add(page, "pnpm", "Use pnpm.");
  assert.deepEqual(await download(page), ["CLAUDE.md", `${MEMORY}- Use pnpm.\n`]);
});

pageTest("G9: a 401 gets advice about the key, and a 400 about the prompt", async (page, t) => {
  const { path } = await start(page, t);
  const address = await useServer(page, t, () => 400);
  const advice = () => page.locator(".consent .failed").innerText();
  await drop(page, path("chats"));
  await press(page, "Send it");
  assert.match(await advice(), /choose smaller prompts/);
  assert.doesNotMatch(await advice(), /chat|tools/);

  await chooseServer(page, address, "a-wrong-key");
  await press(page, "Send it");
  await see(page, /API key.*Only what is still unanswered/);
  assert.doesNotMatch(await advice(), /chat|smaller|context/);
});

pageTest("G9: the answer to a prompt that the server cut short is not taken", async (page, t) => {
  const { path, conversation } = await start(page, t);
  const many = Array.from({ length: 260 }, (_, at) => `Rename widget ${at} in the gadget module.`);
  conversation("d", many);
  const cut = { delta: { content: "NONE" }, usage: { prompt_tokens: 2048, completion_tokens: 1 } };
  const sent = [];
  await useServer(page, t, ({ messages: [{ content }] }) =>
    sent.push(content) === 1 ? cut : judge(content),
  );
  await drop(page, path("chats"));
  await press(page, "Send it");
  await see(page, "The server read only 2,048 tokens of a prompt");
  await see(page, "264 excerpts from 4 conversations");
  assert.equal(await page.getByLabel("Most tokens in a prompt").inputValue(), "2000");
  assert.equal(sent.length, 1);
  await press(page, "Send it");
  await button(page, "Ask again…").waitFor();
  assert.deepEqual(await rules(page), Object.keys(RULES));
});

pageTest("G10: Learn counts two files of one name as two conversations", async (page, t) => {
  const { path, conversation } = await start(page, t);
  for (const name of ["first", "second"]) {
    conversation(name, [TABS], `${name}/log.jsonl`);
    await drop(page, path(`${name}/log.jsonl`));
  }
  await see(page, "Said in 2 conversations");
});
