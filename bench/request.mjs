// What `onPreLlmRequest` costs, as a share of the `JSON.stringify` that every request pays anyway.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { roundTrip } from "../target/round-trip/round_trip.js";
import { formats } from "../tests/js/support/formats.mjs";
import { generate } from "./histories.mjs";
import { hookTimes } from "./hook-times.mjs";
import { percent, printTable, time, typical } from "./measure.mjs";

const CONTEXT = { model: "some-model", tools: ["Bash", "Read", "Edit", "TodoWrite"] };

function shares(conversation, rounds) {
  const [times] = hookTimes([conversation], CONTEXT, rounds);
  const share = (part) => percent(part, times.stringify);
  return {
    "stringify µs": Math.round(times.stringify),
    "array copy": share(times.copy),
    warm: share(times.warm),
    "warm, new objects": share(times.warmRebuilt),
    cold: share(times.cold),
    "serde round trip": share(typical(3, () => time(() => roundTrip(conversation.history)))),
  };
}

function measure(format) {
  const [small, medium, large] = [100, 1000, 10000].map((size) => generate(format, size));
  const rows = [
    { format, messages: 100, ...shares(small, 300) },
    { format, messages: 1000, ...shares(medium, 100) },
    { format, messages: 10000, ...shares(large, 7) },
  ];
  const [before, after] = hookTimes([medium, large], CONTEXT, 7);
  const factor = (name) => (after[name] / before[name]).toFixed(1);
  return { rows, growth: { format, cold: factor("cold"), stringify: factor("stringify") } };
}

/** A program speaks one format, and the engine tunes itself to the shapes that it has seen. */
const inOwnProcess = (format) =>
  JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), format]));

if (process.argv[2] in formats) {
  console.log(JSON.stringify(measure(process.argv[2])));
} else {
  const results = Object.keys(formats).map(inOwnProcess);
  printTable(
    "One request, as a share of JSON.stringify on the same history",
    results.flatMap(({ rows }) => rows),
  );
  printTable(
    "10,000 messages, as a multiple of 1,000",
    results.map(({ growth }) => growth),
  );
}
