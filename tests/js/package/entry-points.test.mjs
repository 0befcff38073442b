// What each entry point loads, in each of the package's three copies. tests/hosts runs them.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { root } from "../../../scripts/shell.mjs";

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const entries = Object.entries(manifest.exports).filter(([path]) => path !== "./package.json");
const COPIES = { default: [], require: [], workerd: ["workerd"] };

/** Every file of ours that `entry` can reach, and every other package that they name. */
function reachedFrom(entry, condition) {
  const { metafile, warnings } = buildSync({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    platform: "neutral",
    conditions: COPIES[condition],
    external: [
      "node:*",
      ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
    ],
    loader: { ".wasm": "empty" },
    tsconfigRaw: {},
    logLevel: "silent",
  });
  assert.deepEqual(warnings, [], "a bundler has nothing to warn of");
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const packages = imports.filter((it) => it.external && it.path !== "<runtime>");
  return { files: Object.keys(metafile.inputs), packages: packages.map(({ path }) => path) };
}

for (const condition of Object.keys(COPIES)) {
  test(`${condition}: the library loads no command line, adapter, framework or Node module`, () => {
    const { files, packages } = reachedFrom(manifest.exports["."][condition], condition);
    assert.deepEqual(packages, []);
    const strays = files.filter((file) => /\/(cli|adapters|node|replay|node_modules)\//.test(file));
    assert.deepEqual(strays, []);
  });

  test(`${condition}: all entry points share one wasm module, and none loads the command line`, () => {
    const isModule = (file) => /\/wasm\/shouldertap\.c?js$/.test(file);
    const core = reachedFrom(manifest.exports["."][condition], condition).files.filter(isModule);
    assert.equal(core.length, 1);
    for (const [path, targets] of entries) {
      const { files, packages } = reachedFrom(targets[condition], condition);
      assert.deepEqual(files.filter(isModule), core, path);
      assert.ok(!files.some((file) => file.includes("/cli/")), path);
      if (path !== "./node" && path !== "./langchain") assert.deepEqual(packages, [], path);
    }
  });
}

test("learn, which calls the module itself, comes from the same copy as the library", () => {
  const copies = (path) =>
    Object.entries(manifest.exports[path]).map(([when, file]) => [when, file.split("/")[2]]);
  assert.deepEqual(copies("./learn"), copies("."));
});

test("every target is built, with its types beside it", () => {
  for (const [path, targets] of entries) {
    for (const target of Object.values(targets)) {
      for (const file of [target, target.replace(/\.(c?)js$/, ".d.$1ts")]) {
        assert.ok(existsSync(join(root, file)), file);
      }
    }
    const oldStyle =
      path === "." ? manifest.types : manifest.typesVersions["*"][path.slice(2)]?.[0];
    assert.equal(oldStyle, targets.require.replace(/\.cjs$/, ".d.cts"), `typesVersions of ${path}`);
  }
});
