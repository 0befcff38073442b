import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { project } from "../js/learn/project.mjs";
import { assertAccessible, button, pageTest, press, see, visit } from "./browser.mjs";
import { drop, PNG, requestsFrom } from "./files.mjs";
import { connect } from "./scripted-server.mjs";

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

/** Chooses a scripted server, whose `reply` gives a delta or an HTTP status, and gives its address. */
async function useServer(page, t, reply) {
  async function background({ body, delta, refuse }) {
    const answer = await reply(body);
    return typeof answer === "number" ? refuse(answer, "") : delta(answer);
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
    await see(page, "Only what is still unanswered will be sent again");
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
  await card(page, "pnpm").waitFor({ state: "detached" });
  assert.deepEqual(await page.evaluate("caches.keys()"), []);
});
