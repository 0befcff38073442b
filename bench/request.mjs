// What `onPreLlmRequest` costs, as a share of the `JSON.stringify` that every request pays anyway.
import { roundTrip } from "../target/round-trip/round_trip.js";
import { formats } from "../tests/js/support/formats.mjs";
import { generate } from "./histories.mjs";
import { hookTimes } from "./hook-times.mjs";
import { percent, printTable, time, typical } from "./measure.mjs";

const CONTEXT = { model: "some-model", tools: ["Bash", "Read", "Edit", "TodoWrite"] };
const MAIN = ["anthropic", "openai-chat"];

function measure(format, messages) {
  const conversation = generate(format, messages);
  const times = hookTimes(conversation, CONTEXT, messages > 1000 ? 50 : 300);
  const share = (part) => percent(part, times.stringify);
  return {
    format,
    messages,
    "stringify µs": Math.round(times.stringify),
    "array copy": share(times.copy),
    warm: share(times.warm),
    "warm, new objects": share(times.warmRebuilt),
    cold: share(times.cold),
    "cold µs": Math.round(times.cold),
    "serde round trip": share(typical(3, () => time(() => roundTrip(conversation.history)))),
  };
}

const rows = MAIN.flatMap((format) => [100, 1000, 10000].map((size) => measure(format, size)));
printTable("One request, as a share of JSON.stringify on the same history", rows);
for (const format of MAIN) {
  const [, small, large] = rows.filter((row) => row.format === format).map((row) => row["cold µs"]);
  console.log(
    `${format}: ten times the history costs ${(large / small).toFixed(1)} times the cold rebuild`,
  );
}
const others = Object.keys(formats).filter((format) => !MAIN.includes(format));
printTable(
  "The other formats",
  others.map((format) => measure(format, 1000)),
);
