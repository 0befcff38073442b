// Makes the edits that the core asks for, on copies. `Edit` in `reminder/edits.rs` explains them.

/**
 * @typedef {{ type: string, template?: string, shape?: unknown, newType?: string, like?: number }} Action
 * @typedef {{ position: number, path: (string | number)[], action: Action, block: string }} Edit
 */

/** @param {any[]} messages @param {Edit[]} edits in order of position */
export function applyEdits(messages, edits) {
  const request = messages.slice();
  const moves = [];
  for (const edit of edits) {
    try {
      if (edit.path.length === 0) moves.push(edit);
      else request[edit.position] = edited(request[edit.position], edit, 0);
    } catch {
      // A message that cannot be copied is an odd one, and passes through.
    }
  }
  if (moves.length === 0) return request;
  // One pass, where a splice for each would take quadratic time.
  const moved = [];
  let next = 0;
  for (const move of moves) {
    while (next <= move.position) moved.push(request[next++]);
    if (move.action.type === "remove") moved.pop();
    else moved.push(newMessage(messages, move));
  }
  return moved.concat(request.slice(next));
}

/** A copy of `holder`, of the same class. @param {any} holder @param {Edit} edit @param {number} depth */
function edited(holder, edit, depth) {
  const key = /** @type {string | number} */ (edit.path[depth]);
  const copy = Array.isArray(holder) ? holder.slice() : { ...holder };
  const isLast = depth === edit.path.length - 1;
  if (isLast && edit.action.newType) copy.type = edit.action.newType;
  // The field is set before the prototype, which may have an accessor of this name.
  copy[key] = isLast ? withBlock(holder?.[key], edit) : edited(holder?.[key], edit, depth + 1);
  const prototype = Object.getPrototypeOf(holder ?? copy);
  return prototype === Object.getPrototypeOf(copy) ? copy : Object.setPrototypeOf(copy, prototype);
}

/** @param {any} value @param {Edit} edit */
function withBlock(value, edit) {
  if (edit.action.type === "push") return [...value, fromTemplate(edit)];
  if (value === undefined || value === null) return edit.block;
  return `${edit.action.type === "append" ? value : JSON.stringify(value)}\n\n${edit.block}`;
}

/** @param {any[]} messages @param {Edit} edit */
function newMessage(messages, edit) {
  const Class = messages[edit.action.like ?? -1]?.constructor ?? Object;
  try {
    return Class === Object ? fromTemplate(edit) : new Class({ content: edit.block });
  } catch {
    return fromTemplate(edit);
  }
}

/** Makes new objects each time, as hosts put cache marks on them. @param {Edit} edit */
function fromTemplate({ action, block }) {
  /** @param {any} shape @returns {unknown} */
  function fill(shape) {
    if (typeof shape !== "object") return shape === "$" ? block : shape;
    if (Array.isArray(shape)) return shape.map(fill);
    const filled = { ...shape };
    for (const key in filled) filled[key] = fill(filled[key]);
    return filled;
  }
  return fill((action.shape ??= JSON.parse(action.template ?? "")));
}
