import { translated } from "../language.js";
import { some } from "./shared.js";

const en = {
  title: "Models",
  lead: "A model is one file. Hand it to anyone, or give it to melonink predict with --model.",
  mine: "My models",
  bundled: "Bundled with melonink",
  none: "You have no models of your own yet. Training one takes seconds.",
  trainOne: "Train a model",
  folder: "The files are in",
  drop: "Drop a .safetensors model to import it",
  noHiddenLayer: "no hidden layer",
  parameters: (/** @type {string} */ count) => `${count} parameters`,
  classes: (/** @type {number} */ count) => `${count} classes`,
  epochs: (/** @type {number} */ count) => some(count, "epoch"),
  accuracy: (/** @type {string} */ share) => `${share} on validation`,
  tryIt: "Try it",
  download: "Download",
  rename: "Rename",
  delete: "Delete",
  newName: "New name",
  save: "Save",
  cancel: "Cancel",
  imported: (/** @type {string} */ name) => `Imported as ${name}.`,
  renamed: (/** @type {string} */ name) => `Renamed to ${name}.`,
  deleted: (/** @type {string} */ name) => `Deleted ${name}.`,
};

/** @type {typeof en} */
const zh = {
  title: "模型",
  lead: "一个模型就是一个文件：可以发给别人，也可以用 --model 交给 melonink predict。",
  mine: "我的模型",
  bundled: "内置模型",
  none: "你还没有自己的模型。训练一个只要几秒钟。",
  trainOne: "训练一个模型",
  folder: "文件位于",
  drop: "拖入 .safetensors 模型文件即可导入",
  noHiddenLayer: "无隐层",
  parameters: (count) => `${count} 个参数`,
  classes: (count) => `${count} 个类别`,
  epochs: (count) => `${count} 轮`,
  accuracy: (share) => `验证集精度 ${share}`,
  tryIt: "试一试",
  download: "下载",
  rename: "重命名",
  delete: "删除",
  newName: "新名称",
  save: "保存",
  cancel: "取消",
  imported: (name) => `已导入为 ${name}。`,
  renamed: (name) => `已重命名为 ${name}。`,
  deleted: (name) => `已删除 ${name}。`,
};

export const t = translated(en, zh);
