// Tests the Redis recipe of docs/your-agent/frameworks/stores.md against a real redis-server.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../scripts/build.mjs";
import { installPackages, output, run } from "../../scripts/shell.mjs";
import { aptInstall, cacheDir, condaInstall } from "../../scripts/toolchain.mjs";

function ensureRedis() {
  const prefix = join(cacheDir, "redis");
  const cached = join(prefix, "bin", "redis-server");
  if (output("redis-server", ["--version"])) return "redis-server";
  if (existsSync(cached)) return cached;
  if (output("micromamba", ["--version"])) {
    condaInstall(prefix, "redis-server");
    return cached;
  }
  aptInstall("redis-server");
  return "redis-server";
}

await build();
installPackages(import.meta.dirname);
run(process.execPath, ["--test", "--test-reporter=spec", "redis.test.mjs"], {
  cwd: import.meta.dirname,
  env: { ...process.env, REDIS_SERVER: ensureRedis() },
});
