interface Node<Value> {
  value: Value;
  parent: Node<Value> | undefined;
}

/** Records that each name their parent. Going back starts a branch, and the file keeps both. */
export class Tree<Value> {
  #nodes = new Map<unknown, Node<Value>>();
  #last: Node<Value> | undefined;

  /** A root's parent is `null`. If the parent's line is lost, the one before it stands in. */
  add(id: unknown, parentId: unknown, value: Value): void {
    const parent = parentId === null ? undefined : (this.#nodes.get(parentId) ?? this.#last);
    this.#last = { value, parent };
    if (id !== undefined) this.#nodes.set(id, this.#last);
  }

  /** From the root to the record that was written last. */
  liveBranch(): Value[] {
    const values = [];
    for (let node = this.#last; node; node = node.parent) values.push(node.value);
    return values.reverse();
  }
}
