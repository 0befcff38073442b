import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

test("the wasm module is at most 1 MB gzipped", (context) => {
  const wasm = readFileSync(
    new URL("wasm/shouldertap_bg.wasm", import.meta.resolve("shouldertap")),
  );
  const { length } = gzipSync(wasm, { level: 9 });
  context.diagnostic(`${wasm.length} bytes, ${length} gzipped`);
  assert.ok(length <= 1_000_000, `it is ${length} bytes gzipped`);
});
