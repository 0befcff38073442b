// One server process. It uses the manual's taps.js as it stands, and its model only echoes.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bodyOf, historyAt, URL } from "../js/adapters/chat.mjs";

globalThis.fetch = async (_, { body }) => body;
// The recipe logs each lost connection, and the test loses them on purpose.
console.error = () => {};
const { redis, taps } = await import(pathToFileURL(join(process.argv[2], "taps.js")));

const jobs = {
  /** The request as it went out: its length, and each message that is not the host's own. */
  async request(key, number) {
    const history = historyAt(number, `Plan of ${key}`);
    const headers = { "x-shouldertap-key": key };
    const { messages } = JSON.parse(await taps(URL, { headers, body: bodyOf(history) }));
    const differs = ([at, message]) => JSON.stringify(message) !== JSON.stringify(history[at]);
    return { length: messages.length, changed: [...messages.entries()].filter(differs) };
  },
  remind: (key, text) => taps.withTap(key, (tap) => tap.remind(text)),
  connected: () => redis.isReady || new Promise((resolve) => redis.once("ready", resolve)),
  secondsLeft: (key) => redis.ttl(`shouldertap:${key}`),
};

process.on("message", async ({ id, job, args }) => {
  try {
    process.send({ id, result: await jobs[job](...args) });
  } catch (error) {
    process.send({ id, error: error.message });
  }
});
process.on("disconnect", () => process.exit());
process.send({ id: 0 });
