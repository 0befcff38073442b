// The plugin that opencode loads. Version 1 calls `server`, and version 2 calls `setup`.
import { server } from "./v1/server.js";
import { setup } from "./v2/setup.js";

export default { id: "shouldertap", server, setup };
