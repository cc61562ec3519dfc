/** The words of the shell and the widgets. Each view has a file like this one. */

import { count, translated } from "../language.js";

/** @param {number} number @param {string} noun */
export const some = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const en = {
  views: {
    recognize: "Recognize", draw: "Draw", train: "Train", explain: "Explain",
    lessons: "Lessons", read: "Read", diagnose: "Diagnose", models: "Models",
  },
  navigation: "Views",
  skip: "Skip to the content",
  otherLanguage: "中文",
  switchTheme: "Switch between light and dark",
  offline: "The studio’s server has gone away. Your drawing is kept: run melonink again and this page reconnects.",
  lockedOut: "Another studio now answers here. Open the address that it printed in the terminal.",
  unreachable: "The server did not answer. Run melonink again, then try once more.",
  viewFailed: "This view could not be loaded. Check that melonink is still running.",
  loading: "Loading…",
  retry: "Try again",
  undo: "Undo",
  dismiss: "Dismiss",
  copy: "Copy",
  copied: "The text is on the clipboard.",
  selected: "The text is selected; copy it with the browser’s menu.",
  clear: "Clear",
  pad: "Drawing pad",
  padKind: "Kind of pad",
  pen: "Pen",
  grid: "28×28",
  penHint: "Draw a digit here",
  wideHint: "Write a number here",
  gridHint: "Left button paints, right erases",
  probabilities: "Probability of each class",
  model: "Model",
  bundled: /** @type {Record<string, string>} */ ({
    "bundled:digits": "Bundled: any handwriting",
    "bundled:book": "Bundled: the book’s network",
  }),
  chooseFiles: "Choose files",
  chooseFile: "Choose a file",
  chooseFolder: "Choose a folder",
  thatIs: (/** @type {string} */ label) => `That is a ${label}`,
  newLabel: "New label",
  relabel: "Relabel",
  delete: "Delete",
  relabelled: (/** @type {number} */ n, /** @type {string} */ label) => `Relabelled ${some(n, "drawing")} as ${label}.`,
  deleted: (/** @type {number} */ n) => `Deleted ${some(n, "drawing")}.`,
};

/** @type {typeof en} */
const zh = {
  views: {
    recognize: "识别", draw: "手写", train: "训练", explain: "推导",
    lessons: "实验", read: "读图", diagnose: "诊断", models: "模型",
  },
  navigation: "页面",
  skip: "跳到正文",
  otherLanguage: "English",
  switchTheme: "切换浅色与深色",
  offline: "与服务器的连接已断开。笔迹仍然保留：重新运行 melonink，本页会自动连上。",
  lockedOut: "这个端口上已是另一个工作室。请打开它在终端里给出的地址。",
  unreachable: "服务器没有响应。请重新运行 melonink 后再试。",
  viewFailed: "页面加载失败。请确认 melonink 仍在运行。",
  loading: "加载中…",
  retry: "重试",
  undo: "撤销",
  dismiss: "关闭",
  copy: "复制",
  copied: "已复制到剪贴板。",
  selected: "文字已选中，请用浏览器菜单复制。",
  clear: "清空",
  pad: "手写板",
  padKind: "手写板类型",
  pen: "笔",
  grid: "28×28",
  penHint: "在这里写一个数字",
  wideHint: "在这里写一串数字",
  gridHint: "左键涂黑，右键擦除",
  probabilities: "各类别的概率",
  model: "模型",
  bundled: {
    "bundled:digits": "内置：通用手写模型",
    "bundled:book": "内置：书中的网络",
  },
  chooseFiles: "选择文件",
  chooseFile: "选择文件",
  chooseFolder: "选择文件夹",
  thatIs: (label) => `这是 ${label}`,
  newLabel: "新标记",
  relabel: "改标记",
  delete: "删除",
  relabelled: (n, label) => `已把 ${n} 个样本改为 ${label}。`,
  deleted: (n) => `已删除 ${n} 个样本。`,
};

export const t = translated(en, zh);
