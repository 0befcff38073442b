import type { ReminderOptions } from "shouldertap";

/** The reminder options of a new chat. */
export const REMINDERS: ReminderOptions = { version: 2 };

/**
 * The options of this chat, with which its past requests are rebuilt too. A chat keeps the rules
 * that it began with: others would change requests that the server has already seen.
 */
export const remindersOf = ({ rules }: { rules: ReminderOptions["version"] }): ReminderOptions => ({
  ...REMINDERS,
  version: rules,
});
