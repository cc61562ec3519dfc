import { translated } from "../language.js";

const en = {
  title: "Diagnose",
  lead: "Where a model goes wrong, why, and which labels deserve a second look.",
  data: "Pictures",
  mnist: "MNIST’s test set",
  drawings: "My drawings",
  drop: "Drop other labelled pictures, tables, folders or a zip to score them",
  noDrawings: "You have no drawings yet. Save a few, and see here how well each model reads them.",
  draw: "Draw some digits",
  working: "Reading every picture…",
  score: (/** @type {string} */ count) => `of ${count} pictures are read as labelled`,
  unknown: (/** @type {string} */ classes) => `The model has no class ${classes}; those pictures count as misread.`,
  report: "Download the report",

  matrix: "Confusion matrix",
  matrixLead: "A row is a label and a column an answer. Choose a number to see its pictures.",
  pairs: "Commonest mistakes",
  pairsLead: "Choose a number to see its pictures.",
  label: "Label",
  answer: "Read as",
  pictures: "Pictures",
  accuracy: "Right",
  readAs: (/** @type {string} */ label, /** @type {string} */ answer) => `Labelled ${label}, read as ${answer}`,
  someOf: (/** @type {number} */ shown, /** @type {string} */ count) => `The ${shown} surest of ${count}.`,

  mistakes: "Most confident mistakes",
  back: "All mistakes",
  noMistakes: "Every picture is read as labelled. Try harder ones, or another model.",
  neighbors: "Beside each are the training examples nearest to it in the last hidden layer, with their labels.",
  searching: "Looking for the nearest training examples…",
  noTraining: "The model’s training data is not where it was, so its nearest examples cannot be shown.",

  suspects: "Probably mislabelled",
  suspectsLead: "A network that did not learn these labels all but rules them out. You decide.",
  noSuspects: "No label is in doubt.",
  looksLike: (/** @type {string} */ label, /** @type {string} */ answer) => `Labelled ${label}, looks like ${answer}`,
};

/** @type {typeof en} */
const zh = {
  title: "诊断",
  lead: "模型错在哪里，为什么会错，哪些标记值得再看一眼。",
  data: "图片",
  mnist: "MNIST 测试集",
  drawings: "我的样本",
  drop: "拖入其他带标记的图片、表格、文件夹或 zip 即可评估",
  noDrawings: "还没有样本。先保存几个，再来看看各个模型认得怎么样。",
  draw: "去写几个数字",
  working: "正在识别每一张图片…",
  score: (count) => `的识别结果与标记一致，共 ${count} 张图片`,
  unknown: (classes) => `模型没有 ${classes} 类，这些图片计为识别错误。`,
  report: "下载报告",

  matrix: "混淆矩阵",
  matrixLead: "行是标记，列是识别结果。选择一个数字可查看对应的图片。",
  pairs: "最常见的错误",
  pairsLead: "选择一个数字可查看对应的图片。",
  label: "标记",
  answer: "识别为",
  pictures: "图片数",
  accuracy: "精度",
  readAs: (label, answer) => `标记为 ${label}，识别为 ${answer}`,
  someOf: (shown, count) => `共 ${count} 张，显示最有把握的 ${shown} 张。`,

  mistakes: "最有把握的错误",
  back: "全部错误",
  noMistakes: "所有图片都认对了。试试更难的图片，或换一个模型。",
  neighbors: "每张图片旁是在最后一个隐层中与它最接近的训练样本及其标记。",
  searching: "正在查找最接近的训练样本…",
  noTraining: "该模型的训练数据已不在原处，因此无法显示最接近的训练样本。",

  suspects: "可能标错的样本",
  suspectsLead: "一个没有学过这些标记的网络认为它们几乎不可能是对的。请你来判断。",
  noSuspects: "没有可疑的标记。",
  looksLike: (label, answer) => `标记为 ${label}，看起来是 ${answer}`,
};

export const t = translated(en, zh);
