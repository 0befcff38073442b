import assert from "node:assert/strict";
import { claudeCode, forgetful, jsonLines, plan, replayText } from "../js/replay/transcripts.mjs";
import { pageTest, playTurns, press, see, visit } from "./browser.mjs";

const script = [...forgetful, plan(["<i id=slanted>Ship</i>", "pending"])];
const transcript = `${jsonLines(claudeCode(script))}{"cut`;

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new globalThis.DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

const chart = (page, name) => page.getByRole("img", { name }).waitFor();

pageTest("a dropped transcript becomes a chart that follows the sliders", async (page) => {
  const fetched = [];
  page.on(
    "request",
    (request) => request.url().endsWith("icon.svg") || fetched.push(request.url()),
  );
  await drop(page, "会話.jsonl", transcript);
  await chart(page, /22 requests.*written in 2.*2 reminders/);
  await see(page, "Skipped 1 malformed line: 67");
  await see(page, "<i id=slanted>Ship</i>");

  await page.getByRole("slider", { name: "before a reminder" }).fill("2");
  await page.getByRole("slider", { name: "between reminders" }).fill("9");
  await page.keyboard.press("Home");
  await chart(page, /3 reminders/);
  const { modes } = await replayText(transcript, { reminders: { after: 2, cooldown: 1 } });
  const lost = modes.ephemeral.prefixLost.toLocaleString("en");
  await page.getByRole("row", { name: `Cached prefix lost 0 ${lost}` }).waitFor();
  assert.deepEqual(fetched, []);

  await page.reload();
  await chart(page, /3 reminders/);
  await see(page, "会話.jsonl");
  await press(page, "Forget this file");
  await page.waitForFunction("caches.keys().then((names) => names.length === 0)");
});

pageTest("a wrong file is refused with the cause, and the chat itself replays", async (page) => {
  await playTurns(page, 1);
  await visit(page, "Replay");
  const file = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("Buy milk") };
  await page.getByLabel("Choose a file").setInputFiles(file);
  await see(page, "cannot be replayed: no messages found");
  await press(page, "Use this chat");
  await chart(page, /11 requests.*1 reminder\./);
});
