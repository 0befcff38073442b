import { build } from "./build.mjs";

build();
await import("../examples/agent-loop.mjs");
