/** Names Learn's project, and lets the person choose another, join two or forget one. */

import type { Project } from "../learn/kept-projects.js";
import { t } from "../text/index.js";
import { button, type Child, fill, h } from "./dom.js";

interface Actions {
  choose(id: string): unknown;
  join(id: string): unknown;
  forget(project: Project): unknown;
  forgetAll(): unknown;
}

export const nameOf = ({ folders }: Project) =>
  folders.filter(Boolean).join(", ") || t.learn.unnamed;

const optionView = (project: Project) => h("option", { value: project.id }, nameOf(project));

export function projectsView(actions: Actions) {
  let shown: Project;
  let others: Project[] = [];
  const name = h("h3");
  const chooser = h("select", { "aria-label": t.learn.project });
  chooser.onchange = () => actions.choose(chooser.value);
  const dialog = h("dialog");

  /** Cancel has the focus, as neither answer can be undone. */
  function ask(title: string, body: Child[], ...answers: Child[]): void {
    const cancel = h("button", { class: "plain", autofocus: true }, t.cancel);
    const onclick = ({ target }: Event) => target instanceof HTMLButtonElement && dialog.close();
    const row = h("div", { class: "actions", onclick }, ...answers, cancel);
    dialog.ariaLabel = title;
    fill(dialog, h("h2", {}, title), ...body, row).showModal();
  }

  function askToJoin(): void {
    const other = h("select", { "aria-label": t.learn.otherProject }, ...others.map(optionView));
    const agree = button(t.learn.joinThem, () => actions.join(other.value), "primary");
    ask(t.learn.joinTitle, [h("p", {}, t.learn.joinAbout(nameOf(shown))), other], agree);
  }

  function askToForget(): void {
    const [project, areSeveral] = [shown, others.length > 0];
    const forget = () => (areSeveral ? actions.forget(project) : actions.forgetAll());
    ask(
      t.learn.forgetTitle,
      [h("p", {}, t.learn.forgetAbout(nameOf(project)))],
      button(t.learn.forgetProject, forget),
      areSeveral && button(t.learn.forgetProjects, actions.forgetAll),
    );
  }

  const join = button(t.learn.join, askToJoin, "plain");
  const forget = button(t.learn.forget, askToForget, "plain");
  const element = h("div", { class: "heading projects" }, name, chooser, join, forget, dialog);

  /** While a model is at work on one project, the view stays with it. */
  function show(project: Project, all: Project[], isBusy: boolean): void {
    [shown, others] = [project, all.filter((other) => other !== project)];
    name.textContent = others.length > 0 ? t.learn.project : nameOf(project);
    name.hidden = all.length === 0;
    fill(chooser, ...all.map(optionView)).value = project.id;
    chooser.hidden = join.hidden = others.length === 0;
    chooser.disabled = join.disabled = isBusy;
  }
  return { element, show };
}
