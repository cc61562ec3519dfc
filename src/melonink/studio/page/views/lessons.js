/** Lessons: a list of small experiments, of which the chosen one runs at once. */

import { get } from "../api.js";
import { div, fill, h } from "../dom.js";
import { language } from "../language.js";
import { t } from "../strings/lessons.js";
import { button, field, heading, select } from "../widgets/controls.js";
import { experiment } from "./lessons/experiment.js";

/** @import { Lesson } from "./lessons/experiment.js" */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function mount(root, signal) {
  /** @type {Lesson[]} */
  const lessons = (await get("lessons")).lessons;
  const stage = h("section", { class: "card lessons-stage" });
  let visit = new AbortController();

  /** @param {string} name */
  function open(name) {
    const lesson = lessons.find((other) => other.name === name) ?? lessons[0];
    visit.abort();
    visit = new AbortController();
    history.replaceState(null, "", `#lessons/${lesson.name}`);
    menu.value = lesson.name;
    for (const [other, entry] of entries) entry.ariaCurrent = other === lesson ? "true" : null;
    fill(stage, experiment(lesson, AbortSignal.any([signal, visit.signal])));
  }

  const entries = new Map(lessons.map((lesson) => [lesson, button(lesson.title[language], () => open(lesson.name))]));
  const topics = [...new Set(lessons.map(({ topic }) => topic))].map((topic) =>
    h("div", {},
      h("h2", {}, t.topics[topic]),
      [...entries].filter(([lesson]) => lesson.topic === topic).map(([, entry]) => entry)));
  // A narrow screen has this menu in place of the list.
  const menu = select(lessons.map(({ name, title }) => [name, title[language]]), open);

  fill(root,
    heading(t.title, t.lead),
    div("sidebar lessons-layout",
      h("nav", { "aria-label": t.list }, topics, field(t.list, menu)),
      stage));
  if (!signal.aborted) open(location.hash.split("/")[1]);
}
