// Messages that get no reply. llama.test.mjs has the cases that a real chat template decides.

import assert from "node:assert/strict";
import { assertAccessible, button, pageTest, playTurns, press, see, type } from "./browser.mjs";
import { visit } from "./browser.mjs";
import { connect, say, task } from "./scripted-server.mjs";

const draftOf = (page) => page.locator(".composer textarea");
const saidIn = ({ messages }) => messages.slice(1).map(({ content }) => content);

pageTest("G1: a filtered message comes back to be reworded, and goes no more", async (page, t) => {
  const error = { code: "content_filter", message: "The prompt was filtered." };
  const { requests } = await connect(page, t, ({ step, body, delta, refuse }) => {
    if (!saidIn(body).join().includes("rude")) delta({ content: `Reply ${step}` });
    else if (step === 1) delta({}, "content_filter");
    else refuse(400, { error });
  });
  for (const step of [2, 4]) {
    await type(page, "Something rude");
    await see(page, "content filter held the answer back");
    assert.equal(await draftOf(page).inputValue(), "Something rude");
    await type(page, "Something kind");
    await see(page, `Reply ${step}`);
  }
  assert.deepEqual(saidIn(requests[3]), ["Something kind", "Reply 2", "Something kind"]);
  assert.equal(await page.locator(".prompt").count(), 2);
});

pageTest(
  "G1: an unanswered message can be edited, and takes its reminder along",
  async (page, t) => {
    const create = { name: "TaskCreate", arguments: task("Export") };
    const look = { name: "look", arguments: "{}" };
    const { requests } = await connect(page, t, ({ step, delta, refuse }) => {
      if (step === 7) return refuse(400, "");
      if (step > 5) return delta({ content: `Reply ${step}` });
      delta({ tool_calls: [{ index: 0, id: `call_${step}`, function: step > 1 ? look : create }] });
    });
    await type(page, "Go.");
    await see(page, "Reply 6");
    assert.equal(await button(page, "Edit my message").count(), 0);
    await type(page, "A tpyo");
    await see(page, "See request 7");
    await draftOf(page).fill("A draft");
    await press(page, "Edit my message");
    assert.equal(await draftOf(page).inputValue(), "A tpyo\n\nA draft");
    assert.equal(await page.locator(".composer textarea:focus").count(), 1);
    assert.equal(await page.locator(".tapped").count(), 0);

    await type(page, "No typo");
    await see(page, "Reply 8");
    assert.deepEqual(requests[7].messages.slice(0, -1), requests[6].messages.slice(0, -1));
    await visit(page, "See request 7");
    const reminder = await page.locator("mark").textContent();
    assert.equal(saidIn(requests[7]).at(-1), `No typo\n\n${reminder}`);
  },
);

pageTest(
  "G1: a first message can be taken back, also after a reload and on a Japanese phone",
  async (page, t) => {
    await connect(page, t, ({ refuse }) => refuse(400, ""));
    await say(page, "間違えました");
    await button(page, "送信を取り消す").waitFor();
    await page.reload();
    await assertAccessible(page, "an unanswered message");
    await press(page, "送信を取り消す");
    await page.locator(".welcome").waitFor();
    assert.equal(await draftOf(page).inputValue(), "");

    await page.locator(".model").click();
    await press(page, "台本モデルを使う");
    await playTurns(page, 1);
    await see(page, "リクエスト 10 を見る");
  },
  { locale: "ja-JP", viewport: { width: 320, height: 640 } },
);
