import { translated } from "../language.js";
import { some } from "./shared.js";

const en = {
  title: "Collect your handwriting",
  lead: "Three drawings of each digit are enough to train on.",
  train: "Train on my drawings",
  please: "Please draw",
  saveAs: (/** @type {string} */ label) => `Save as ${label}`,
  enter: "saves",
  digitKeys: "save as that digit",
  escape: "clears",
  otherLabel: "Collect something other than digits",
  label: "Label, such as A or 瓜",
  drawFirst: "Draw on the pad first.",
  saved: (/** @type {string} */ label) => `Saved as ${label}.`,

  gallery: "My drawings",
  counts: "Drawings of each label",
  all: "All",
  none: "No drawings yet. Draw the digit that is asked for, and save it.",
  noneOf: (/** @type {string} */ label) => `No drawing of ${label} yet. Draw one and save it.`,
  newer: "Newer",
  older: "Older",
  page: (/** @type {number} */ page, /** @type {number} */ pages) => `Page ${page} of ${pages}`,
  chooseSome: "Choose drawings to relabel or delete them.",
  chosen: (/** @type {number} */ count) => `${some(count, "drawing")} chosen`,

  inAndOut: "Import and export",
  drop: "Drop labelled pictures, tables, folders or zips to add them to your drawings",
  imported: (/** @type {number} */ count) => `Added ${some(count, "drawing")}.`,
  forms: /** @type {Record<string, string>} */ ({ original: "Export 3_04 files", csv: "Export CSV", images: "Export PNG folders" }),
  formsNote: "The original program’s 3_04 files hold only 0 and 1, so they lose the gray levels.",
};

/** @type {typeof en} */
const zh = {
  title: "收集你的笔迹",
  lead: "每个数字写三遍，就足够训练了。",
  train: "用我的样本训练",
  please: "请写",
  saveAs: (label) => `保存为 ${label}`,
  enter: "保存",
  digitKeys: "存为该数字",
  escape: "清空",
  otherLabel: "收集数字以外的字符",
  label: "标记，例如 A 或 瓜",
  drawFirst: "请先在手写板上写字。",
  saved: (label) => `已保存为 ${label}。`,

  gallery: "我的样本",
  counts: "各标记的样本数",
  all: "全部",
  none: "还没有样本。照提示写一个数字并保存。",
  noneOf: (label) => `还没有 ${label} 的样本。写一个并保存吧。`,
  newer: "较新",
  older: "较早",
  page: (page, pages) => `第 ${page} 页，共 ${pages} 页`,
  chooseSome: "选中样本后可以改标记或删除。",
  chosen: (count) => `已选 ${count} 个`,

  inAndOut: "导入与导出",
  drop: "拖入带标记的图片、表格、文件夹或 zip，加入我的样本",
  imported: (count) => `已加入 ${count} 个样本。`,
  forms: { original: "导出 3_04 文件", csv: "导出 CSV", images: "导出 PNG 文件夹" },
  formsNote: "原程序的 3_04 文件只有 0 和 1，会丢失灰度。",
};

export const t = translated(en, zh);
