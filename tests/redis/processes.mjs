// The processes of the test: a redis-server on loopback, and workers that use the recipe.
import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";

/** A user's project, with the files that the manual tells them to copy. */
function writeProject(folder) {
  const page = readFileSync(join(root, "docs/your-agent/frameworks/stores.md"), "utf8");
  for (const [, name, code] of page.matchAll(/^```javascript\n\/\/ (\S+\.js)\n(.*?)^```/gms)) {
    writeFileSync(join(folder, name), code);
  }
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/shouldertap"));
  symlinkSync(join(import.meta.dirname, "node_modules/redis"), join(folder, "node_modules/redis"));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function kill(child) {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** Whatever these start ends with the test. */
export async function setUp(t) {
  const folder = mkdtempSync(join(tmpdir(), "shouldertap-redis-"));
  const port = await freePort();
  const children = [];
  t.after(async () => {
    await Promise.all(children.map(kill));
    rmSync(folder, { recursive: true });
  });
  writeProject(folder);

  async function startRedis() {
    const settings = {
      bind: "127.0.0.1",
      port,
      dir: folder,
      appendonly: "yes",
      appendfsync: "always",
    };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
    const child = spawn(process.env.REDIS_SERVER, args, { stdio: ["ignore", "pipe", "inherit"] });
    children.push(child);
    await new Promise((resolve, reject) => {
      let log = "";
      child.stdout.on("data", (text) => /ready to accept/i.test((log += text)) && resolve());
      child.on("error", reject).on("exit", () => reject(new Error(`redis-server ended: ${log}`)));
    });
    return { kill: () => kill(child) };
  }

  async function startWorker() {
    const env = { REDIS_URL: `redis://127.0.0.1:${port}` };
    const child = fork(join(import.meta.dirname, "worker.mjs"), [folder], { env, execArgv: [] });
    children.push(child);
    const waiting = new Map();
    let calls = 0;
    const answer = (id) => new Promise((resolve) => waiting.set(id, resolve));
    child.on("message", ({ id, ...reply }) => waiting.get(id)(reply));
    child.on("exit", () => waiting.forEach((resolve) => resolve({ died: true })));
    if ((await answer(0)).died) throw new Error("a worker ended as it started");
    return {
      kill: () => kill(child),
      /** Gives `{ result }`, `{ error }` or `{ died }`. */
      async call(job, ...args) {
        if (child.killed || child.exitCode !== null) return { died: true };
        // A failed send means that the worker has died, which its exit tells.
        child.send({ id: ++calls, job, args }, () => {});
        return answer(calls);
      },
    };
  }

  return { startRedis, startWorker };
}
