// pi as an editor drives it: one process for many turns, with its dialogs as messages.
import { once } from "node:events";
import { createInterface } from "node:readline";

/** The protocol has no tree move, so this extension makes a command of what /tree calls. */
const GO_TO = `export default (pi) =>
  pi.registerCommand("goto", { handler: (id, context) => context.navigateTree(id) });
`;

export function openPi(context, home, flags = []) {
  home.write("goto.js", GO_TO);
  const child = home.spawn("pi", ["--mode", "rpc", "-e", home.path("goto.js"), ...flags]);
  context.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const unread = [];
  const write = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);

  async function next(isWanted) {
    while (!unread.some(isWanted)) {
      const { value, done } = await lines.next();
      if (done) throw new Error(`pi has ended: ${child.stderr.read()}`);
      unread.push(JSON.parse(value));
    }
    return unread.splice(unread.findIndex(isWanted), 1)[0];
  }

  async function call(type, fields) {
    write({ type, ...fields });
    const { success, error, data } = await next((it) => it.command === type);
    if (!success) throw new Error(error);
    return data;
  }

  return {
    call,
    /** Does not wait, since a command may open a dialog before it answers. */
    command: (message) => write({ type: "prompt", message }),
    async say(message) {
      await call("prompt", { message });
      await next(({ type }) => type === "agent_settled");
    },
    /** Waits for a dialog or a notice, and answers it with `value`. */
    async shown(method, value) {
      const dialog = await next((it) => it.method === method);
      if (value) write({ type: "extension_ui_response", id: dialog.id, value });
      return dialog;
    },
    async close() {
      child.stdin.end();
      child.stdout.resume();
      await once(child, "exit");
    },
  };
}
