/** A list means any of its items. */
type Some<Item> = Item | readonly Item[];

/** Just one of `run`, `edit`, `tool` and `stop` is given. */
export interface CheckPattern {
  /** A command: its first words, and options that it has anywhere. */
  run?: Some<string>;
  /** A glob of files that are written, from the top of the work tree. */
  edit?: Some<string>;
  /** The name of any other tool. */
  tool?: Some<string>;
  /** The main agent ends its turn by itself. */
  stop?: true;
  /** A regular expression, found in what an edit adds, in a command or in a tool's input. */
  text?: Some<string>;
  branch?: Some<string>;
}

/** How to see from an agent's actions that it is breaking one rule. */
export interface Check {
  rule: string;
  when: Some<CheckPattern>;
  unless?: Some<CheckPattern>;
  /** `when` counts only if this has happened since it last did. */
  after?: Some<CheckPattern>;
  /** What must have come first. Here a list means all of its items. */
  needs?: Some<CheckPattern>;
}

export interface CheckedCall {
  name: string;
  /** As an object or as JSON text. */
  input?: unknown;
  id?: string | undefined;
  /** The folder that it runs in. Default: `checkRoot`. */
  cwd?: string | undefined;
  /** The git branch. Without it, a pattern that names a branch gives no alarm. */
  branch?: string | undefined;
}

export interface CheckVerdict {
  /** The call is not to run, and `text` is its result. Otherwise `text` follows its result. */
  pause: boolean;
  text: string;
  rules: string[];
}
