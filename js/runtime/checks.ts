// A coding agent's events, put to the checks that the person has turned on.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { CheckVerdict } from "../checks/types.js";
import type { AgentEvent } from "../history/events.js";
import { checksText, entriesIn, outcomesFile, withSwitches } from "../node/check-files.js";
import { isFile, target } from "../node/paths.js";
import { type Repository, repositoryOf, workTreesOf } from "../node/repository.js";
import { forgetOldConversations, Journal } from "./hooks/journal.js";
import { log, logError } from "./log.js";
import { isAnyCheckOn } from "./places.js";
import { appendLine } from "./state-files.js";

interface Answer {
  verdict?: CheckVerdict;
  spoke: string[];
  wentAhead: string[];
}

/** What to tell the agent after the last of `events`. It never rejects, so that the call runs. */
export async function judge(
  host: string,
  conversation: string,
  folder: string,
  events: AgentEvent[],
): Promise<CheckVerdict | undefined> {
  try {
    return isAnyCheckOn() ? await ask(host, conversation, folder, events) : undefined;
  } catch (error) {
    return void logError(host, error);
  }
}

async function ask(host: string, conversation: string, folder: string, events: AgentEvent[]) {
  const repository = repositoryOf(folder);
  const checks = checksThatAreOn(host, repository);
  if (checks.length === 0) return undefined;
  const { Checker } = await import("./hooks/core.js");
  const journal = new Journal(`${host}-checks`, conversation);
  // An agent may name the work tree through a link.
  const asNamed = resolve(folder, relative(target(resolve(folder)), repository.workTree));
  const aliases = target(asNamed) === repository.workTree ? [asNamed] : [];
  const roots = [repository.workTree, ...aliases, ...workTreesOf(repository.main)];
  const placed = events.map((event) => {
    const cwd = resolve(folder, event.cwd ?? "");
    return { ...event, cwd, branch: event.branch ?? branchAt(cwd) };
  });
  let checker;
  try {
    checker = new Checker(JSON.stringify(checks), roots, journal.start.watch);
    const facts = checker.read(placed) as unknown[];
    if (facts.length === 0) return undefined;
    if (journal.isNew) forgetOldConversations();
    const { since, length } = journal.add({ facts });
    const { verdict, spoke, wentAhead } = checker.take(since) as Answer;
    journal.save({ watch: checker.checkpoint(), length });
    if (spoke.length + wentAhead.length > 0)
      appendLine(outcomesFile(repository), { spoke, wentAhead });
    if (verdict) log(host, "check");
    return verdict;
  } catch (error) {
    // The next hook starts from the journal alone, in case the checkpoint was the cause.
    if (!journal.isNew) journal.save();
    throw error;
  } finally {
    checker?.free();
  }
}

/** Only checks that were valid can have been turned on. A mistake in one file spares the other. */
function checksThatAreOn(host: string, repository: Repository) {
  const all = withSwitches(repository, (file) => {
    try {
      return entriesIn(checksText(file), file);
    } catch (error) {
      logError(host, error);
      return [];
    }
  });
  return [...new Map(all.filter(({ on }) => on).map(({ key, check }) => [key, check])).values()];
}

function branchAt(folder: string): string | undefined {
  const git = join(repositoryOf(folder).workTree, ".git");
  const linked = isFile(git) && /^gitdir: (.+)/.exec(readFileSync(git, "utf8"))?.[1];
  const head = join(linked ? resolve(dirname(git), linked) : git, "HEAD");
  const name = isFile(head) && /^ref: refs\/heads\/(.+)/.exec(readFileSync(head, "utf8"))?.[1];
  // A repository that keeps its references in a table has this name there.
  return name && name !== ".invalid" ? name : undefined;
}
