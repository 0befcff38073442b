// npm run www [-- --port N]   serves the chat page
// npm run www -- --build      writes it to www/dist

import { parseArgs } from "node:util";
import { build } from "../scripts/build.mjs";
import { say } from "../scripts/shell.mjs";

const { values } = parseArgs({ options: { build: { type: "boolean" }, port: { type: "string" } } });

build();
// Not imported above: on a fresh machine, build() is what installs esbuild.
const { serveSite, writeSite } = await import("./bundle.mjs");

if (values.build) {
  await writeSite();
  say("Wrote the chat page to www/dist");
} else {
  const { url } = await serveSite(values.port === undefined ? undefined : Number(values.port));
  say(`The chat page is at ${url} (Ctrl+C stops it)`);
}
