// The choices are seeded. How the processes interleave is up to the machine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomFrom } from "../js/support/random.mjs";
import { setUp } from "./processes.mjs";

const WORKERS = 4;
const CHATS = 250;
/** In each round, every conversation makes one request. */
const ROUNDS = 40;
const AT_ONCE = 16;
const KILL_ROUNDS = [5, 11, 28, 34];
/** Redis dies in the middle of the first. The idle reminder of request 17 falls due in it. */
const OUTAGE = { first: 14, last: 19 };

test(
  "four workers, kills and an outage lose no write and change no past",
  { timeout: 240_000 },
  async (t) => {
    const { startRedis, startWorker } = await setUp(t);
    const redis = await startRedis();
    const workers = await Promise.all(Array.from({ length: WORKERS }, startWorker));
    const chats = Array.from({ length: CHATS }, (_, at) => ({
      key: `chat-${at}`,
      random: randomFrom(at),
      getsNotes: at % 2 === 0,
      worker: 0,
      sent: { length: 0, changed: [] },
      acknowledged: [],
    }));
    const counts = { requests: 0, retried: 0, acknowledged: 0, rejected: 0, unanswered: 0 };

    async function request(chat, number) {
      let reply = await workers[chat.worker].call("request", chat.key, number);
      for (let tries = 1; reply.died && tries < WORKERS; tries++) {
        counts.retried += 1;
        chat.worker = (chat.worker + 1) % WORKERS;
        reply = await workers[chat.worker].call("request", chat.key, number);
      }
      assert.ok(reply.result, `request ${number} of ${chat.key} failed: ${reply.error}`);
      const past = reply.result.changed.filter(([at]) => at < chat.sent.length);
      assert.deepEqual(
        past,
        chat.sent.changed,
        `request ${number} of ${chat.key} changes its past`,
      );
      chat.sent = reply.result;
      counts.requests += 1;
    }

    async function note(chat, round, worker) {
      const text = `[note ${chat.key} ${round} ${worker}]`;
      const { died, error } = await workers[worker].call("remind", chat.key, text);
      const isOutage = round >= OUTAGE.first && round <= OUTAGE.last;
      assert.ok(isOutage || !error, `${text} was refused while Redis was up: ${error}`);
      counts[died ? "unanswered" : error ? "rejected" : "acknowledged"] += 1;
      if (!died && !error) chat.acknowledged.push(text);
    }

    /** One request, and now and then a write from every worker that races it. */
    async function step(chat, round) {
      // The manual asks this of conversations that rely on the store.
      const stays = chat.getsNotes && round >= OUTAGE.first && round <= OUTAGE.last + 1;
      if (!stays) chat.worker = chat.random.below(WORKERS);
      // The `Store` type warns of a write from elsewhere before the first request after an outage.
      const mayWrite = chat.getsNotes && round !== OUTAGE.last + 1;
      const writers = mayWrite && chat.random.chance(15) ? [...workers.keys()] : [];
      await Promise.all([
        ...writers.map((worker) => note(chat, round, worker)),
        request(chat, round + 1),
      ]);
    }

    async function mishap(round) {
      if (round === OUTAGE.first) await redis.kill();
      const victim = KILL_ROUNDS.indexOf(round);
      if (victim < 0) return;
      await workers[victim].kill();
      workers[victim] = await startWorker();
    }

    for (let round = 1; round <= ROUNDS; round++) {
      const queue = chats.entries();
      async function serve() {
        for (const [at, chat] of queue) {
          await Promise.all([step(chat, round), at === CHATS / 2 && mishap(round)]);
        }
      }
      await Promise.all(Array.from({ length: AT_ONCE }, serve));
      if (round !== OUTAGE.last) continue;
      await startRedis();
      await Promise.all(workers.map((worker) => worker.call("connected")));
    }
    assert.equal(counts.requests, 10_000);
    t.diagnostic(JSON.stringify(counts));

    // A new process knows only what Redis holds.
    workers[0] = await startWorker();
    for (const chat of chats) {
      await request(Object.assign(chat, { worker: 0 }), ROUNDS + 2);
      const wire = JSON.stringify(chat.sent.changed);
      const notes = wire.match(/\[note .*?\]/g) ?? [];
      assert.deepEqual(notes, [...new Set(notes)], "no note is sent twice");
      assert.deepEqual(
        chat.acknowledged.filter((text) => !notes.includes(text)),
        [],
        "none is lost",
      );
      assert.deepEqual([...new Set(wire.match(/chat-\d+/g))], [chat.key]);
      const requests = chat.sent.changed.map(([at]) => at / 2 + 1);
      if (!chat.getsNotes) assert.deepEqual(requests, [9, 17, 33]);
    }
    assert.ok(counts.acknowledged > 1000 && counts.rejected > 0 && counts.retried > 0);
    assert.ok((await workers[0].call("secondsLeft", "chat-0")).result > 0, "values expire");
  },
);
