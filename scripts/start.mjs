import { build } from "./build.mjs";
import { failPlainly } from "./shell.mjs";

failPlainly();
build();
await import("../examples/agent-loop.mjs");
