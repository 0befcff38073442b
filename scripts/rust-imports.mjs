// Which Rust files depend on which. It reads text that rustfmt has laid out, and is no parser.
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { filesIn } from "./files.mjs";

const COMMENT_OR_TEXT = /\/\/.*|\br(#*)"[^]*?"\1|'\\?"'|"(?:\\[^]|[^"\\])*"/g;
const TEST_MODULE = /^#\[cfg\(.*\btest\b.*\)\]\nmod \w+ \{$[^]*?^\}/gm;
const USE = /^ *(pub(?:\(.*?\))? )?use ([^;]+);/gm;
const RELATIVE_PATH = /\b(?:crate|super)(?:::\w+)+/g;

/**
 * Maps each file of a crate to the files that define what it names through `crate::` or `super::`.
 * A `pub use` in a mod.rs or lib.rs is followed to the defining file, and is itself no dependency.
 */
export function rustImports(dir) {
  const modules = new Map();
  for (const file of filesIn(dir).filter((name) => name.endsWith(".rs"))) {
    const path = ["crate", ...file.replace(/\.rs$/, "").split(sep)];
    const isIndex = ["mod", "lib"].includes(path.at(-1));
    if (isIndex) path.pop();
    modules.set(path.join("::"), readModule(join(dir, file), path, isIndex));
  }
  return new Map(
    [...modules.values()].map(({ file, named }) => {
      const files = new Set(named.map((path) => definingFile(modules, path)));
      return [file, [...files].filter((other) => other !== file)];
    }),
  );
}

function readModule(file, path, isIndex) {
  const code = readFileSync(file, "utf8").replace(COMMENT_OR_TEXT, "").replace(TEST_MODULE, "");
  const uses = [...code.matchAll(USE)].flatMap(([, visibility, tree]) =>
    flatten(tree).map((item) => {
      const [target, alias] = item.replace(/::self\b/, "").split(" as ");
      return { target, name: alias ?? target.split("::").at(-1), isPublic: Boolean(visibility) };
    }),
  );
  const named = [
    ...uses.filter(({ isPublic }) => !(isIndex && isPublic)).map(({ target }) => target),
    ...(code.replace(USE, "").match(RELATIVE_PATH) ?? []),
  ];
  return {
    file,
    named: named.filter((name) => /^(crate|super)\b/.test(name)).map((name) => from(path, name)),
    aliases: new Map(uses.map(({ name, target }) => [name, from(path, target)])),
  };
}

/** `a::{b, c::{d, e}}` gives `a::b`, `a::c::d` and `a::c::e`. */
function flatten(tree) {
  const flatter = tree.replace(/([\w:]*)\{([^{}]*)\}/, (_, prefix, list) =>
    flatten(list).map((item) => prefix + item),
  );
  if (flatter !== tree) return flatten(flatter);
  return tree.split(",").flatMap((item) => item.trim() || []);
}

/** The full path of `name`, as it is written in the module at `base`. */
function from(base, name) {
  const path = [...base];
  for (const part of name.split("::")) {
    if (part === "crate") path.length = 1;
    else if (part === "super") path.pop();
    else if (part !== "self") path.push(part);
  }
  return path;
}

function definingFile(modules, path) {
  const depth = path.findLastIndex((_, at) => modules.has(path.slice(0, at + 1).join("::"))) + 1;
  const { file, aliases } = modules.get(path.slice(0, depth).join("::"));
  const target = aliases.get(path[depth]);
  // `use serde;` stands for itself.
  if (!target || target.join() === path.slice(0, depth + 1).join()) return file;
  return definingFile(modules, [...target, ...path.slice(depth + 1)]);
}
