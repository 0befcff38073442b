/** What the commands share in reading their arguments and in reporting an error. */

import { printable } from "./printable.js";

export const complain = (text: string) => console.error(`shouldertap: ${printable(text)}`);

/** Runs a command with the arguments that `read` gives. Wrong usage has the exit code 2. */
export async function withArguments<Given>(
  { name, help }: { name: string; help: string },
  read: () => Given | "help",
  run: (given: Given) => number | Promise<number>,
): Promise<number> {
  let given;
  try {
    given = read();
  } catch (error) {
    const message = inPlainWords(error as Error)
      .replaceAll("\n", " ")
      .replace(/\.$/, "");
    complain(`${message}; see shouldertap ${name} --help`);
    return 2;
  }
  if (given !== "help") return run(given);
  process.stdout.write(help);
  return 0;
}

/** The library's errors name its own options and objects, which a person here has never seen. */
export const inPlainWords = ({ message }: Error) =>
  message
    .replace("options.rule", "the rule")
    .replace("name yours as host", "name yours with --host")
    .replace(/^reminders\./, "--")
    .replace(/^dialects\./, "--dialect ");
