/* eslint-disable @typescript-eslint/no-require-imports -- `require` is what is tested */
const { createTap } = require("shouldertap");
const { shouldertap } = require("shouldertap/fetch");
const { job } = require("./job.cjs");

job(createTap, shouldertap).then((result) => console.log(JSON.stringify(result)));
