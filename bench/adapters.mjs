// The time that each adapter adds to a step at 1,000 messages, beside LangChain's own
// todoListMiddleware. Each real framework runs a tool loop on a scripted model that answers at once.
import { build } from "../scripts/build.mjs";
import { installPackages } from "../scripts/shell.mjs";
import { setDir, useSet } from "../tests/frameworks/sets.mjs";
import { median, percent } from "./measure.mjs";

await build();
await installPackages(setDir);
useSet();
const { afterWrites, aiSdk, langchain, openaiAgents, pi, plainFetch } =
  await import("./adapter-loops.mjs");

/** LangChain's variants take one step each in turn, so that a busy machine slows all alike. */
async function inTurns(variants) {
  const waiting = [];
  const takeTurn = () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === variants.length) setImmediate(waiting.shift());
    });
  const run = (variant) => langchain(variant, takeTurn).finally(() => waiting.shift()?.());
  return Promise.all(variants.map(run));
}

/** The last of several runs. The engine needs thousands of steps to optimise, as on a server. */
async function lastOf(runs, loop) {
  for (let run = 1; run < runs; run++) await loop();
  return loop();
}

const fetched = await plainFetch();
const others = {
  "shouldertap/pi": await lastOf(10, pi),
  "shouldertap/ai-sdk": await lastOf(10, aiSdk),
  "shouldertap/openai-agents": await lastOf(3, openaiAgents),
  "shouldertap/fetch": fetched.times,
};
const [bare, todoList, ours] = await lastOf(4, () => inTurns(["bare", "todoList", "shouldertap"]));
const overBare = (times) => times.map((time, at) => time - bare[at]);
const added = {
  todoListMiddleware: overBare(todoList),
  "shouldertap/langchain": overBare(ours),
  ...others,
};

const micros = (times) => Math.round(median(times) * 1000);
const row = (times) => ({
  "median µs": micros(times),
  "% of todoListMiddleware": Math.round((100 * median(times)) / median(added.todoListMiddleware)),
  "µs after a task write": micros(afterWrites(times)),
});
console.log(
  `Added to a step at 1,000 messages of 1 KB, with a key (Node ${process.versions.node})`,
);
console.log(`A whole LangChain step without middleware takes ${micros(bare)} µs.`);
console.table(Object.fromEntries(Object.entries(added).map(([name, times]) => [name, row(times)])));
console.log(
  `shouldertap/fetch takes ${percent(median(fetched.times), median(fetched.roundTrips))} of the time`,
  `that parsing and writing the same body takes (${micros(fetched.roundTrips)} µs).`,
);
