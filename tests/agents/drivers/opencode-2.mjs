import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { inPrograms, platform } from "../support/programs.mjs";
import { opencode } from "./opencode.mjs";

const SETTINGS = ".config/opencode/opencode.json";

export const opencode2 = {
  ...opencode,
  title: "opencode 2",
  setUp(home, url) {
    opencode.setUp(home, url, inPrograms(`@opencode/cli-${platform}`, "bin", "opencode"));
    home.write(SETTINGS, {
      ...JSON.parse(home.read(SETTINGS)),
      // The first three would poll this machine's ports for local models.
      plugins: [
        "-opencode.provider.ollama",
        "-opencode.provider.lmstudio",
        "-opencode.provider.vllm",
        "-opencode.websearch.*",
        "-opencode.browser",
      ],
      update: "disable",
      websearch: false,
      experimental: { todo: true },
    });
    home.env.OPENCODE_DISABLE_FREE_MODELS = "1";
  },
  // Without --standalone it would leave a service running.
  say: (home, prompt, { resume, flags = [] }) =>
    opencode.say(home, prompt, { resume, flags: ["--standalone", ...flags] }),
  idle: (step) => ({ name: "shell", input: { command: `echo ${step}` } }),
  kindOf({ tools, messages }) {
    if (tools.length === 0) return "aside";
    // The summariser is offered the tools too.
    return JSON.stringify(messages.at(-1)).includes("## Objective\\n- [") ? "summary" : "main";
  },
  /** A summary must follow its template. */
  aside: () => "## Objective\n- The shop is being fixed.",
};

/** The terminal interface, in a terminal that `script` makes, with its first prompt sent. */
export function openScreen(context, home, prompt) {
  const command = `stty cols 160 rows 40; exec opencode --standalone --prompt '${prompt}'`;
  const child = home.spawn("script", ["-qec", command, "/dev/null"], { TERM: "xterm-256color" });
  let printed = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => (printed += chunk));
  const squeezed = (text) => stripVTControlCharacters(text).replace(/\s/g, "");
  return {
    /** The interface moves the cursor in place of printing spaces. */
    hasShown: (text) => squeezed(printed).includes(squeezed(text)),
    async say(text) {
      child.stdin.write(text);
      while (!this.hasShown(text)) await pause(100, undefined, { signal: context.signal });
      child.stdin.write("\r");
    },
    async close() {
      if (child.kill()) await once(child, "exit");
    },
  };
}
