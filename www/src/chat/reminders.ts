import type { ReminderOptions } from "shouldertap";

/** The reminder options of the page's tap. Past requests are rebuilt with the same. */
export const REMINDERS: ReminderOptions = { version: 1 };
