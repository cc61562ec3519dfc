import { translated } from "../language.js";
import { some } from "./shared.js";

const en = {
  title: "Read a page",
  lead: "Every handwritten number on a photo, a scan or the wide pad.",
  source: "What to read",
  photo: "A picture",
  pad: "Write a number",
  drop: "Drop or paste a picture",
  advice: "Photograph the sheet from above, the right way up. Shadows, ruled paper and the desk around it do no harm.",
  reading: "Reading…",
  takePhoto: "Take a photo",
  camera: "Camera",
  shoot: "Read this",
  cancel: "Cancel",
  noCamera: "The camera could not be opened; allow it in the browser, or choose a file.",

  found: "What was found",
  boxes: "Boxes",
  step: "Step",
  steps: { photo: "Photo", paper: "Paper", ink: "Ink", rules: "Rules", writing: "Writing" },
  captions: {
    photo: "Green is sure, orange doubtful, and dashed was taken for no digit. Click a box to correct it.",
    paper: "The sheet as it would look with nothing written on it.",
    ink: "The photo divided by its paper: shadows go, and ink stays.",
    rules: "Long straight lines are erased, except where a stroke crosses them.",
    writing: "Only marks made by a pen are kept. The network then tries ways to cut and join them.",
  },
  digitNumber: (/** @type {number} */ place, /** @type {string} */ label) => `Digit ${place}: ${label}`,

  text: "The text",
  nothing: "No digits were found. Try a sharper or closer picture.",
  summary: (/** @type {number} */ digits, /** @type {number} */ doubtful, /** @type {number} */ ignored) =>
    `${some(digits, "digit")}, ${doubtful || "none"} doubtful. ${ignored ? `${some(ignored, "other mark")} left out.` : ""}`,
  numbersCsv: "Numbers CSV",
  digitsCsv: "Digits CSV",

  correct: "Correct a digit",
  seen: "What the network saw",
  corrected: "as you said",
  notADigit: "Not a digit",
  wholeLine: "For its whole line",
  keys: "Or click a box and type. ← and → move on.",
  addToDrawings: "Add to my drawings",
  addCorrected: (/** @type {string} */ count) => `The corrected (${count})`,
  addAll: (/** @type {string} */ count) => `All (${count})`,
  added: (/** @type {string} */ count) => `Added ${count} to your drawings.`,
};

/** @type {typeof en} */
const zh = {
  title: "读一页数字",
  lead: "读出照片、扫描件或宽手写板上的每一个手写数字。",
  source: "读什么",
  photo: "图片",
  pad: "写一串数字",
  drop: "拖入或粘贴一张图片",
  advice: "请从正上方拍摄，文字朝上。阴影、横格纸和纸张周围的桌面都不碍事。",
  reading: "正在识读…",
  takePhoto: "拍照",
  camera: "摄像头",
  shoot: "读这一张",
  cancel: "取消",
  noCamera: "无法打开摄像头；请在浏览器中允许使用，或改为选择文件。",

  found: "找到的数字",
  boxes: "显示方框",
  step: "步骤",
  steps: { photo: "原图", paper: "纸面", ink: "墨迹", rules: "去线", writing: "笔迹" },
  captions: {
    photo: "绿色表示有把握，橙色表示存疑，虚线表示不是数字。点击方框即可更正。",
    paper: "估计出的纸面：没有写字时它应有的样子。",
    ink: "原图除以纸面：阴影消失，墨迹留下。",
    rules: "擦去长直线，但保留与之相交的笔画。",
    writing: "只留下用笔写的痕迹，再由网络比较各种切分与合并的方式。",
  },
  digitNumber: (place, label) => `第 ${place} 个数字：${label}`,

  text: "识读结果",
  nothing: "没有找到数字。请换一张更清晰或更近的图片。",
  summary: (digits, doubtful, ignored) =>
    `共 ${digits} 个数字，${doubtful ? `${doubtful} 个存疑` : "无一存疑"}。` + (ignored ? `另有 ${ignored} 处痕迹未计入。` : ""),
  numbersCsv: "数值 CSV",
  digitsCsv: "逐位 CSV",

  correct: "更正数字",
  seen: "网络看到的图像",
  corrected: "已按你说的更正",
  notADigit: "不是数字",
  wholeLine: "整行都是",
  keys: "也可以点击方框后直接键入，用 ← 和 → 切换。",
  addToDrawings: "加入我的样本",
  addCorrected: (count) => `更正过的（${count}）`,
  addAll: (count) => `全部（${count}）`,
  added: (count) => `已向你的样本加入 ${count} 个。`,
};

export const t = translated(en, zh);
