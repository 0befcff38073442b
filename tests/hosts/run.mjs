// npm run test:hosts [-- NAME...]: installs the packed tarball into each folder's project, in a
// temporary place outside the checkout, and runs the main job there.
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "../../scripts/build.mjs";
import { installPackages, root, run, say } from "../../scripts/shell.mjs";

const here = join(root, "tests", "hosts");
const testOf = (name) => join(here, name, "host.test.mjs");
const known = readdirSync(here).filter((name) => existsSync(testOf(name)));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no host "${unknown}". The hosts are: ${known.join(", ")}.`);
  process.exit(2);
}

build();
installPackages(here);

const scratch = mkdtempSync(join(tmpdir(), "shouldertap-hosts-"));
try {
  say("Packing the tarball");
  run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", scratch]);
  const env = { ...process.env, TARBALL: join(scratch, readdirSync(scratch)[0]) };
  const tests = (asked.length > 0 ? asked : known).map(testOf);
  const flags = ["--test", "--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
  run(process.execPath, [...flags, ...tests], { env });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
