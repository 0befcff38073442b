// What a person does most. The details of each view are tested in Chromium, in tests/www.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { project } from "../js/learn/project.mjs";
import { folderWith } from "../js/memory/folders.mjs";
import { answer, codex, forgetful, jsonLines, plan, say } from "../js/replay/transcripts.mjs";
import { field, listen, pageTest, press, see, visit } from "./firefox.mjs";

/** Sends the scripted story's next message, and waits for the whole reply. */
async function playTurn(page) {
  const replies = await page.$$eval(".copy", (all) => all.length);
  await page.locator(".suggestion").click();
  await page.waitForFunction((n) => document.querySelectorAll(".copy").length > n, {}, replies);
}

pageTest("the story reminds and hints, and a saved rule outlives a reload", async (page) => {
  await playTurn(page);
  await see(page, "1 of 3 done");
  await visit(page, "See request");
  await see(page, /<system-reminder>[^]+\[pending\][^]+<\/system-reminder>/);

  await visit(page, "Chat");
  await playTurn(page);
  await see(page, "Memory hint");
  await press(page, "Save");
  await see(page, "+ - Keep money in integer cents");
  await page.reload();
  await see(page, "Could you check the totals?");
  const memory = await field(page, "Project memory")
    .map((it) => it.value)
    .wait();
  assert.match(memory, /- Keep money in integer cents, never in floats.\n$/);
});

pageTest("the Japanese story reminds, and takes a rule in the person's own words", async (page) => {
  await visit(page, "日本語");
  await page.waitForSelector("html[lang=ja]");
  await playTurn(page);
  await see(page, /リクエスト \d+ を見る/);
  await playTurn(page);
  await press(page, "編集");
  await field(page, "ルール").fill("日付は JST で比べる。");
  await page.keyboard.press("Enter");
  await see(page, "+ - 日付は JST で比べる。");
});

/** Points the page at a scripted server. `answer` gets each request's body, and `send` for deltas. */
async function connect(page, t, answer) {
  const server = await listen(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    // No wildcard, so that a header which only Firefox lets a script send fails here too.
    response.setHeader("access-control-allow-headers", "authorization, content-type");
    if (request.method === "OPTIONS") return response.end();
    response.setHeader("content-type", "text/event-stream");
    const send = (delta, finish_reason = null) =>
      response.write(
        `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`,
      );
    await answer(await json(request), send);
    response.end("data: [DONE]\n\n");
  });
  t.after(server.close);
  await press(page, "Scripted model");
  await field(page, "Base URL").fill(`http://127.0.0.1:${server.port}/v1`);
  await field(page, "Model name").fill("loopback");
  await field(page, "API key").fill("key-for-loopback");
  await page.keyboard.press("Enter");
}

pageTest(
  "a server's tool call makes a task, and its reply shows as it streams",
  async (page, t) => {
    const input = JSON.stringify({ subject: "請求書を直す", description: "All of it" });
    const call = (rest) => ({ tool_calls: [{ index: 0, ...rest }] });
    await connect(page, t, async ({ tools, messages }, send) => {
      if (!tools) send({ content: "NONE" }, "stop");
      else if (messages.at(-1).role === "user") {
        send(
          call({ id: "call_1", function: { name: "TaskCreate", arguments: input.slice(0, 15) } }),
        );
        send(call({ function: { arguments: input.slice(15) } }), "tool_calls");
      } else {
        send({ content: "The first half" });
        await see(page, "The first half");
        send({ content: " and the second." }, "stop");
      }
    });
    await field(page, "Message").fill("Fix the invoice");
    await page.keyboard.press("Enter");
    await see(page, "The first half and the second.");
    await see(page, "0 of 1 done");
    await see(page, "請求書を直す");

    await visit(page, "Requests");
    await see(page, "Task #1 created successfully");
  },
);

/** Answers the file picker that is shown with this label. */
async function choose(page, label, ...paths) {
  const find = (text) =>
    [...document.querySelectorAll("label")].find(
      (it) => it.textContent === text && it.checkVisibility(),
    )?.control;
  const input = await page.waitForFunction(find, { polling: 100 }, label);
  await input.uploadFile(...paths);
}

pageTest("Replay gives a verdict, and keeps it over a wrong file and a reload", async (page, t) => {
  const closed = plan(["Write the exporter", "completed"], ["テストを書く", "completed"]);
  const { path } = folderWith(t, {
    "会話.jsonl": jsonLines(codex([...forgetful, say("Go on"), closed, answer("Done.")])),
    "empty.jsonl": "",
  });
  const verdict = /1 of 1 conversation kept a list\. Of 1 gap between task writes, 1 ended stale/;
  await visit(page, "Replay");
  await choose(page, "Choose files", path("会話.jsonl"));
  await see(page, verdict);
  await see(page, "Version 1: 2 reminders");
  await choose(page, "Choose files", path("empty.jsonl"));
  await see(page, /empty\.jsonl.*empty/);

  await page.reload();
  await see(page, verdict);
  // A slider replays the copy that the browser kept.
  await (await field(page, "Patience, in idle requests").waitHandle()).press("End");
  await see(page, "Version 1: no reminder");
});

pageTest("Learn asks the person's model, and adds a rule to the memory file", async (page, t) => {
  const { conversation, path } = project(t, { "app/CLAUDE.md": "# Rules\n\n- Write tests.\n" });
  conversation("a", ["Use pnpm here, not npm."]);
  conversation("b", ["No, use pnpm, not npm."]);
  const prompts = [];
  await connect(page, t, ({ messages }, send) => {
    prompts.push(messages[0].content);
    send({ content: "RULE: Install with pnpm.\nSAID: 1, 2" }, "stop");
  });
  await visit(page, "Learn");
  // WebDriver can give a picker files, but no folder.
  await choose(page, "Choose files", path("chats/a.jsonl"), path("chats/b.jsonl"));
  await see(page, "2 conversations read");
  await choose(page, "Choose a memory file", path("app/CLAUDE.md"));
  await see(page, "Memory file: CLAUDE.md");
  assert.deepEqual(prompts, []);

  await press(page, "Send it");
  await see(page, /Install with pnpm\.[^]+No, use pnpm, not npm\./);
  assert.equal(prompts.length, 1);
  await press(page, "Add to memory…");
  await press(page, "Add this line");
  await see(page, "A copy of CLAUDE.md has 1 new rule");
});
