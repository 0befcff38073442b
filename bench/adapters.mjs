// The time that each adapter adds to a step at 1,000 messages, beside LangChain's own
// todoListMiddleware. Each real framework runs a tool loop on a scripted model that answers at once.
import { build } from "../scripts/build.mjs";
import { installPackages } from "../scripts/shell.mjs";
import { setDir, useSet } from "../tests/frameworks/sets.mjs";

await build();
await installPackages(setDir);
useSet();
const { aiSdk, langchain, openaiAgents, pi, plainFetch } = await import("./adapter-loops.mjs");

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** LangChain's variants take one step each in turn, so that a busy machine slows all alike. */
async function inTurns(variants) {
  const waiting = [];
  const takeTurn = () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === variants.length) setImmediate(waiting.shift());
    });
  const run = (variant) => langchain(variant, takeTurn).finally(() => waiting.shift()?.());
  return (await Promise.all(variants.map(run))).map(median);
}

const [bare, todoList, ours] = await inTurns(["bare", "todoList", "shouldertap"]);
const added = { todoListMiddleware: todoList - bare, "shouldertap/langchain": ours - bare };
const loops = { "ai-sdk": aiSdk, "openai-agents": openaiAgents, pi, fetch: plainFetch };
for (const [name, loop] of Object.entries(loops))
  added[`shouldertap/${name}`] = median(await loop());

console.log(
  `Added to a step at 1,000 messages of 1 KB, with a key (Node ${process.versions.node})`,
);
console.log(`A whole LangChain step without middleware takes ${Math.round(bare * 1000)} µs.`);
const row = (time) => ({
  µs: Math.round(time * 1000),
  "% of todoListMiddleware": Math.round((100 * time) / added.todoListMiddleware),
});
console.table(Object.fromEntries(Object.entries(added).map(([name, time]) => [name, row(time)])));
