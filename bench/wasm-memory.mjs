// Wasm memory never shrinks, so its size shows the most that was ever in use.
import { createTap } from "shouldertap";
import { initSync } from "../pkg/js/wasm/shouldertap.js";
import { OPEN, todoWrite } from "../tests/js/support/conversation.mjs";
import { formats } from "../tests/js/support/formats.mjs";
import { printTable } from "./measure.mjs";

const { user, ask, answer } = formats.anthropic;
createTap().dispose();
const { memory } = initSync();
const bytes = () => memory.buffer.byteLength;

function exchange(step, output = "ok") {
  const call = {
    id: `call_${step}`,
    name: "Read",
    input: {},
    output,
    ...(step % 50 === 0 && todoWrite(OPEN)),
  };
  return [...ask([call]), ...answer([call])];
}

function millionRequests(title, shorten) {
  const tap = createTap();
  let history = user("Build it.");
  const row = { history: title };
  for (let step = 1; step <= 1_000_000; step++) {
    tap.onPreLlmRequest(history);
    history.push(...exchange(step));
    history = shorten(history, step);
    if ([10_000, 100_000, 1_000_000].includes(step)) row[`KB at ${step}`] = bytes() / 1024;
  }
  tap.dispose();
  return row;
}

printTable("Requests on one tap", [
  millionRequests("a window of 8", (history) => history.slice(-8)),
  millionRequests("compacted every 500", (history, step) =>
    step % 500 ? history : user(`Summary ${step}`),
  ),
]);

const growth = (work) => {
  const before = bytes();
  work();
  return bytes() - before;
};
const huge = "x".repeat(50_000_000);
const image = {
  role: "user",
  content: [{ type: "image", source: { type: "base64", data: huge } }],
};
const hugeGrowth = growth(() => {
  const tap = createTap({ reminders: { after: 1, cooldown: 1 } });
  tap.onPreLlmRequest([image, ...exchange(0, huge), ...exchange(1, huge)]);
  tap.dispose();
});
console.log(`\nA 50 MB image and two 50 MB tool results grow it by ${hugeGrowth} bytes`);

const TAPS = 20_000;
const kept = [];
const perTap = (use) =>
  Math.round(
    growth(() => Array.from({ length: TAPS }, () => use(kept[kept.push(createTap()) - 1]))) / TAPS,
  );
console.log(`A new tap holds ${perTap(() => {})} bytes`);
const short = [
  ...user("Build it."),
  ...Array.from({ length: 10 }, (_, step) => exchange(step)).flat(),
];
console.log(
  `A tap with two tasks and ten requests holds ${perTap((tap) => tap.onPreLlmRequest(short))} bytes`,
);
