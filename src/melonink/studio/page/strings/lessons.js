/** Each lesson's own words are in its file, in lessons/catalog. */

import { translated } from "../language.js";

const en = {
  title: "Lessons",
  lead: "Runs that differ in one thing, trained on your computer as you watch.",
  list: "Lesson",
  topics: {
    small: "Small enough to see",
    descent: "Going downhill",
    generalizing: "Beyond the training set",
    mistakes: "Two easy mistakes",
  },
  measures: {
    training_loss: "Training error",
    held_out_loss: "Error on held-out digits",
    training_accuracy: "Training accuracy",
    held_out_accuracy: "Accuracy on held-out digits",
    shifted_accuracy: "Accuracy on shifted digits",
    learning_rate: "Learning rate",
  },
  running: "Training…",
  finished: "Finished",
  stopped: "Stopped",
  brokeOff: "The run broke off. Check that melonink is still running.",
  replay: "Go back through the run",
  again: "Run with another seed",
  passes: "passes over the training set",
  after: (/** @type {string} */ passes) => `after ${passes} ${passes === "1" ? "pass" : "passes"}`,
  stoppedAt: (/** @type {number} */ passes) => ` (stopped after ${passes})`,
  run: "Run",
  results: "Results",
  why: "Why the curves part",

  plane: (/** @type {string} */ name) => `The answer of the ${name} network all over the plane`,
  planeKey: "Circles have the target $y = 1$ and diamonds $y = 0$. The dotted decision boundary is where $ŷ = 0.5$. Click a point for its numbers.",
  network: "The network, with its weights and what each unit puts out",
  weightsOf: (/** @type {string} */ name) => `Inside ${name}`,
  everyNumber: (/** @type {string} */ name) => `Every number of ${name}, and the step that one example asks for`,
  point: "Example",
  hiddenLayer: "Hidden layer",
  outputLayer: "Output layer",
};

/** @type {typeof en} */
const zh = {
  title: "对比实验",
  lead: "几次训练只有一处不同，就在你的电脑上当场运行。",
  list: "实验",
  topics: {
    small: "小到一目了然",
    descent: "梯度下降",
    generalizing: "泛化",
    mistakes: "两个易犯的错误",
  },
  measures: {
    training_loss: "训练误差",
    held_out_loss: "验证集误差",
    training_accuracy: "训练集精度",
    held_out_accuracy: "验证集精度",
    shifted_accuracy: "平移后的精度",
    learning_rate: "学习率",
  },
  running: "训练中…",
  finished: "已完成",
  stopped: "已中断",
  brokeOff: "训练中断了。请确认 melonink 仍在运行。",
  replay: "回看训练过程",
  again: "换个随机种子再试",
  passes: "训练轮数",
  after: (passes) => `${passes} 轮之后`,
  stoppedAt: (passes) => `（第 ${passes} 轮停止）`,
  run: "训练",
  results: "结果",
  why: "曲线为什么分开",

  plane: (name) => `${name} 网络在整个平面上的输出`,
  planeKey: "圆点的目标值 $y = 1$，菱形的 $y = 0$。虚线是分类边界，即 $ŷ = 0.5$ 之处。点击一个样例，即可把它送入网络。",
  network: "网络结构图，标有连接权和每个神经元的输出",
  weightsOf: (name) => `${name} 的内部`,
  everyNumber: (name) => `${name} 的每一个数，以及一个样例给出的更新量`,
  point: "样例",
  hiddenLayer: "隐层",
  outputLayer: "输出层",
};

export const t = translated(en, zh);
