// Enter while Japanese is being composed, with the browser's real input method events.

import assert from "node:assert/strict";
import { pageTest, press } from "./browser.mjs";
import { connect, say, streamed } from "./scripted-server.mjs";

const JAPANESE = { locale: "ja-JP" };
/** The key code of any key that an input method has taken. */
const TAKEN = 229;

async function inputMethod(page) {
  const cdp = await page.context().newCDPSession(page);
  return {
    compose(text) {
      const caret = { selectionStart: text.length, selectionEnd: text.length };
      return cdp.send("Input.imeSetComposition", { text, ...caret });
    },
    commit: (text) => cdp.send("Input.insertText", { text }),
    enter: (windowsVirtualKeyCode) =>
      cdp.send("Input.dispatchKeyEvent", {
        type: "rawKeyDown",
        key: "Enter",
        windowsVirtualKeyCode,
      }),
  };
}

for (const [order, confirm, expected] of [
  [
    "Chromium's order",
    (ime) => ime.enter(TAKEN).then(() => ime.commit("予約")),
    ["keydown 229 composing", "compositionend"],
  ],
  [
    "a key that is not marked as taken",
    (ime) => ime.enter(13).then(() => ime.commit("予約")),
    ["keydown 13 composing", "compositionend"],
  ],
  [
    "Safari's order",
    (ime) => ime.commit("予約").then(() => ime.enter(TAKEN)),
    ["compositionend", "keydown 229"],
  ],
]) {
  async function confirmThenSend(page) {
    const field = page.locator(".composer textarea");
    await field.evaluate((field) => {
      window.events = [];
      const note = ({ type, keyCode, isComposing }) =>
        window.events.push([type, keyCode, isComposing && "composing"].filter(Boolean).join(" "));
      for (const type of ["keydown", "compositionend"]) field.addEventListener(type, note);
      field.focus();
    });
    const ime = await inputMethod(page);
    await ime.compose("よやく");
    await confirm(ime);
    assert.deepEqual(await page.evaluate("events"), expected);
    await page.keyboard.press("Shift+Enter");
    assert.equal(await field.inputValue(), "予約\n");
    assert.equal(await page.locator(".prompt").count(), 0);
    await page.keyboard.press("Enter");
    assert.match(await page.locator(".prompt").innerText(), /予約$/);
  }
  pageTest(`the Enter that confirms a word does not send: ${order}`, confirmThenSend, JAPANESE);
}

pageTest(
  "a reply that ends meanwhile does not break a composition",
  async (page, t) => {
    let finish;
    await connect(page, t, ({ delta }) => {
      delta({ content: "はい" });
      return new Promise((resolve) => (finish = resolve));
    });
    await say(page, "こんにちは");
    await streamed(page, "はい");
    const ime = await inputMethod(page);
    await ime.compose("よや");
    finish();
    await page.locator(".copy").waitFor();
    await ime.compose("よやく");
    await ime.enter(TAKEN);
    await ime.commit("予約");
    assert.equal(await page.locator(".composer textarea").inputValue(), "予約");
    await press(page, "送信");
    assert.match(await page.locator(".prompt").nth(1).innerText(), /予約$/);
  },
  JAPANESE,
);
