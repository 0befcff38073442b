/** The view is in the address, as in `#/requests/10`, so that reload and Back work. */

export const VIEWS = ["chat", "project", "requests", "replay", "learn"] as const;

export interface Route {
  view: (typeof VIEWS)[number];
  details: string[];
}

export function currentRoute(): Route {
  const [, name, ...details] = location.hash.split("/");
  return { view: VIEWS.find((view) => view === name) ?? "chat", details };
}

/** Runs `listener` now, and at each change of view. */
export function onRoute(listener: (route: Route) => void): void {
  addEventListener("hashchange", () => listener(currentRoute()));
  listener(currentRoute());
}
