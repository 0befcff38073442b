import { launchOf } from "../../runtime/hints/screen.js";

/** Only its command line tells. A prompt with no flag before it is answered as with `-p`. */
export function hasScreen(): boolean {
  const launch = launchOf(/(^|\/)qwen$|\/qwen-code\//);
  if (!launch) return true;
  const { args, hasTerminal } = launch;
  const isPrompt = (arg: string, at: number) =>
    /^(-p|--prompt)(=|$)/.test(arg) || (at === 0 && !arg.startsWith("-"));
  return hasTerminal && !args.some(isPrompt);
}
