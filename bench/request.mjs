// What `onPreLlmRequest` costs, as a share of the `JSON.stringify` that every request pays anyway.
import { createTap } from "shouldertap";
import { formats, rebuilt } from "../tests/js/support/formats.mjs";
import { generate } from "./histories.mjs";
import { percent, printTable, time, typical } from "./measure.mjs";

const WARM_REQUESTS = 20;
const CONTEXT = { model: "some-model", tools: ["Bash", "Read", "Edit", "TodoWrite"] };

/** The mean of the last requests of a conversation, each with one new step. */
function warm(arrays, rounds) {
  return typical(rounds, () => {
    const tap = createTap();
    tap.onPreLlmRequest(arrays[0], CONTEXT);
    const total = time(() => {
      for (let at = 1; at < arrays.length; at++) tap.onPreLlmRequest(arrays[at], CONTEXT);
    });
    tap.dispose();
    return total / (arrays.length - 1);
  });
}

function cold(history, rounds) {
  return typical(rounds, () =>
    time(() => {
      const tap = createTap();
      tap.onPreLlmRequest(history, CONTEXT);
      tap.dispose();
    }),
  );
}

function measure(format, size) {
  const { history, requests } = generate(format, size);
  const arrays = requests.slice(-WARM_REQUESTS - 1).map((length) => history.slice(0, length));
  const rounds = size > 1000 ? 15 : 100;
  const stringify = typical(rounds, () => time(() => JSON.stringify(history)));
  const coldTime = cold(history, rounds);
  return {
    history,
    stringify,
    coldTime,
    row: {
      format,
      messages: size,
      "stringify µs": Math.round(stringify),
      "array copy": percent(
        typical(rounds, () => time(() => history.slice())),
        stringify,
      ),
      warm: percent(warm(arrays, rounds), stringify),
      "warm, new objects": percent(warm(arrays.map(rebuilt), rounds), stringify),
      cold: percent(coldTime, stringify),
    },
  };
}

/** `roundTrip` sends a value through serde and back, the design that this one avoids. */
export function benchRequests(roundTrip) {
  const rows = ["anthropic", "openai-chat"].flatMap((format) => {
    let before;
    return [100, 1000, 10000].map((size) => {
      const { history, stringify, coldTime, row } = measure(format, size);
      const growth = before ? `${(coldTime / before).toFixed(1)}x` : "";
      before = coldTime;
      const serde = typical(3, () => time(() => roundTrip(history)));
      return { ...row, "cold growth": growth, "serde round trip": percent(serde, stringify) };
    });
  });
  printTable("One request, as a share of JSON.stringify on the same history", rows);
  const others = Object.keys(formats).filter((name) => !rows.some((row) => row.format === name));
  printTable(
    "The other formats",
    others.map((format) => measure(format, 1000).row),
  );
}
