// opencode as its terminal interface drives it: a server on loopback, and a stream of events.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

export async function serveOpencode(context, home) {
  const child = home.spawn("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"]);
  const stream = new AbortController();
  // In this order: an abort reconnects, and the next test's server, on the same port, would be
  // asked through that dead connection.
  context.after(async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
    stream.abort();
  });
  let url;
  while (!url) url = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(child.stdout, "data"))?.[0];

  async function post(path, body = {}) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(url + path, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  const { id } = await post("/session");
  const { body } = await fetch(`${url}/event`, { signal: stream.signal });
  const events = createInterface({ input: Readable.fromWeb(body) }).on("error", () => {});
  const lines = events[Symbol.asyncIterator]();
  return {
    say: (text) => post(`/session/${id}/message`, { parts: [{ type: "text", text }] }),
    session: (action, fields) => post(`/session/${id}/${action}`, fields),
    async next(type) {
      for (;;) {
        const { value, done } = await lines.next();
        if (done) throw new Error("opencode has ended");
        const event = value.startsWith("data:") && JSON.parse(value.slice(5));
        if (event.type === type) return event.properties;
      }
    },
  };
}
