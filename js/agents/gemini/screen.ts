import { launchOf } from "../../runtime/hints/screen.js";

/** Only its command line tells. With no terminal, it answers one prompt and ends. */
export function hasScreen(): boolean {
  const launch = launchOf(/(^|\/)gemini(\.js)?$|\/gemini-cli\//);
  if (!launch) return true;
  return launch.hasTerminal && !launch.args.some((arg) => /^(-p|--prompt)(=|$)/.test(arg));
}
