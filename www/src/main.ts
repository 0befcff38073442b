import { openChat } from "./session.js";
import { en } from "./stories/en.js";
import { ja } from "./stories/ja.js";
import { language, t } from "./text/index.js";
import { composerView } from "./views/composer.js";
import { decisionsView } from "./views/decisions.js";
import { h } from "./views/dom.js";
import { headerView } from "./views/header.js";
import { inspectorView } from "./views/inspector.js";
import { layersView } from "./views/layers.js";
import { learnView } from "./views/learn.js";
import { logView } from "./views/log.js";
import { notices } from "./views/notices.js";
import { replayView } from "./views/replay.js";
import { onRoute } from "./views/route.js";
import { meterView, tasksView } from "./views/tasks.js";
import { usageView } from "./views/usage.js";

const story = { en, ja }[language];
const chat = openChat(story);

document.documentElement.lang = language;
document.body.append(
  headerView(chat, story),
  h(
    "main",
    {},
    notices,
    h(
      "section",
      { class: "chat", "aria-label": t.nav.chat },
      meterView(chat),
      logView(chat),
      composerView(chat, story),
    ),
    h(
      "div",
      { class: "project" },
      tasksView(chat),
      layersView(chat),
      decisionsView(chat),
      usageView(chat),
    ),
    inspectorView(chat),
    replayView(chat),
    learnView(chat),
  ),
);
onRoute(({ view }) => (document.body.dataset.view = view));
