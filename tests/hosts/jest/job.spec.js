/* eslint-disable @typescript-eslint/no-require-imports -- `require` is what is tested */
const { writeFileSync } = require("node:fs");
const { test } = require("@jest/globals");
const { createTap } = require("shouldertap");
const { shouldertap } = require("shouldertap/fetch");
const { job } = require("./job.cjs");

test("the job leaves its result for host.test.mjs to check", async () => {
  writeFileSync("result.json", JSON.stringify(await job(createTap, shouldertap)));
});
