/** Formulas stand between dollar signs, in the notation of explain/notation.py. */

import { translated } from "../language.js";

const en = {
  title: "Backpropagation, number by number",
  lead: "One pass through the loop of the book’s Fig. 5.8, on a digit of your choice.",
  example: "The example",
  orPick: "Or pick one from MNIST",
  ownDigits: "Your latest drawings",
  mnistDigit: (/** @type {string} */ label) => `A ${label} from MNIST`,
  ownDigit: (/** @type {string} */ label) => `Your drawing of ${label}`,
  target: "The right answer",
  weights: "Starting weights",
  trained: "Trained",
  random: "Random",
  otherRandom: "Other weights",
  alreadySure: "The network is sure of this digit, so it has next to nothing to learn. ",
  useRandom: "Start from random weights",
  softmaxModel: "This model was trained with softmax outputs. Here its outputs are the book’s sigmoids.",

  theStep: "The step",
  phases: { forward: "Forward", backward: "Backward", update: "Update" },
  back: "Back",
  next: "Next",
  reference: (/** @type {string} */ number) => (number.startsWith("Fig") ? number : `(${number})`),
  stages: {
    x: {
      title: "The input",
      meaning: "The picture is read row by row into 784 numbers, 0 for paper and 1 for ink. Indices count from 0 here, as in the code, and from 1 in the book.",
    },
    alpha: {
      title: "What a hidden unit receives",
      meaning: "The unit has a weight for every pixel: the picture on the left. It multiplies each by the ink there, which gives the picture on the right, and adds them all up. Ink on red raises $α_h$, and ink on blue lowers it.",
    },
    b: {
      title: "What a hidden unit puts out",
      meaning: "The threshold $γ_h$ is taken off, and the sigmoid $f$ squeezes the rest into the range from 0 to 1. A unit on the steep part learns quickly, and one on a flat part hardly at all.",
    },
    beta: {
      title: "What an output receives",
      meaning: "The same again, one layer up. Each hidden unit votes with the strength $b_h$, for the class if its weight $w_hj$ is positive and against it if it is negative. Each line is one of those weights.",
    },
    y_hat: {
      title: "The network’s answer",
      meaning: "Take off the threshold $θ_j$ and apply the sigmoid. Every class has an output of its own, and the largest is the answer. They need not add up to 1.",
    },
    E_k: {
      title: "The error",
      meaning: "The target $y_j$ is 1 for the right class and 0 for the others. Every miss is squared, and they add up to one number that says how wrong the network is on this example, the $k$th. All that follows serves to make it smaller. The half is there to cancel the 2 of the derivative.",
    },
    g: {
      title: "An output’s share of the error",
      meaning: "$g_j$ says how fast the error falls as $β_j$ rises. It is the miss $y_j − ŷ_j$ times the sigmoid’s slope, which by 5.9 is $ŷ_j (1 − ŷ_j)$.",
    },
    e: {
      title: "A hidden unit’s share of the error",
      meaning: "A hidden unit has no target of its own. Instead each output sends its $g_j$ back down the weight that joins them, and the unit multiplies the total by its own slope. This is the step that gives backpropagation its name.",
    },
    delta_theta: {
      title: "An output’s threshold moves",
      meaning: "An output that should be higher has a positive $g_j$. Its threshold is subtracted, so the threshold must go down: hence the minus sign. The learning rate $η$ sets how far.",
    },
    delta_w: {
      title: "A weight into an output moves",
      meaning: "It moves against its gradient, by 5.6. The more its output missed and the louder its hidden unit spoke, the further it goes.",
    },
    delta_gamma: {
      title: "A hidden unit’s threshold moves",
      meaning: "The same rule as for $θ_j$, one layer down, with $e_h$ in the place of $g_j$. Note that $e_h$ was worked out from the old $w_hj$: nothing is changed until every change is known.",
    },
    delta_v: {
      title: "A weight into a hidden unit moves",
      meaning: "Only weights under ink move, so the change is a copy of the digit, scaled by $η e_h$.",
    },
    y_hat_after: {
      title: "The new answer",
      meaning: "Every weight and threshold has taken its change, by 5.5, and the same picture goes forward again. Training is this step and nothing else, over and over. Apply it to see the next one.",
    },
  },

  howTitle: "How to read this page",
  how: [
    "Walk through the stages with Next, or with the ← and → keys.",
    "The numbers follow one path: a pixel $i$, a hidden unit $h$ and an output $j$. Click any of them to follow another.",
    "Click a weight, $w$ or $v$, for its chain rule.",
  ],
  curve: "The sigmoid, with this unit’s place on it",
  missTitle: "Where the miss comes from",
  miss: "It is the derivative of 5.4, with its sign turned. Another loss replaces that factor and nothing else. Cross-entropy’s cancels the slope, so an output that is sure and wrong still learns.",
  losses: { squared: "Squared error (5.4)", cross_entropy: "Cross-entropy" },
  routesTitle: "Why there is a sum",
  routes: "$w_hj$ reaches the error through one output. But $b_h$ feeds all of them, so it reaches the error along every line that is lit, and the chain rule adds up a term $w_hj g_j$ for each:",
  chainOfW: "The chain rule (5.7)",
  chainOfV: "The chain rule, through every output",
  everyOutput: "The first factor has a term $−g_j w_hj$ for each output:",
  product: (/** @type {string} */ weight) => `Their product, $∂E_k/∂${weight}$`,
  measured: (/** @type {string} */ weight, /** @type {string} */ nudge) => `Measured, moving $${weight}$ by $±${nudge}$`,
  gap: "Their gap, a numerical error",
  fell: "What the step did",
  rose: "The step overshot: try a smaller learning rate",
  quantity: "Value",
  before: "Before",
  after: "After",
  source: "The code that computed it:",
  everyNumber: "Every unit’s numbers, to check by hand",
  class: "Class",

  diagram: (/** @type {number} */ i, /** @type {number} */ h, /** @type {number} */ j) =>
    `The network, with the path from input ${i} through hidden unit ${h} to output ${j}`,
  outputLayer: "Output layer",
  hiddenLayer: "Hidden layer",
  hiddenUnits: (/** @type {number} */ count) => `Hidden layer (q = ${count})`,
  incoming: (/** @type {number} */ h) => `Weights into unit ${h}`,
  someOf: (/** @type {string} */ layer, /** @type {number} */ first, /** @type {number} */ last, /** @type {number} */ total) =>
    `${layer}, ${first} to ${last} of ${total}`,
  legend: ["positive", "negative", "the right answer"],
  following: "Following",
  indices: { i: "Input i", h: "Hidden unit h", j: "Output j" },

  learning: "Learning",
  eta: "Learning rate",
  apply: "Apply step",
  applyTen: "Apply the step ×10",
  reset: "Reset",
  notApplied: (/** @type {string} */ now, /** @type {string} */ next) =>
    `It would take $E_k$ from $${now}$ to $${next}$, on a copy of the weights.`,
  applied: (/** @type {number} */ steps, /** @type {string} */ first, /** @type {string} */ now) =>
    `${steps} ${steps === 1 ? "step has" : "steps have"} taken $E_k$ from $${first}$ to $${now}$.`,
  enough: " That is as many as this page takes; reset to start again.",
  lossCurve: "The error after each step",
  steps: "steps",
};

/** @type {typeof en} */
const zh = {
  title: "误差逆传播：看清每一个数",
  lead: "任选一个数字，把书中图 5.8 的循环完整地走一遍。",
  example: "样例",
  orPick: "或从 MNIST 中选一个",
  ownDigits: "你最近写的",
  mnistDigit: (label) => `MNIST 中的 ${label}`,
  ownDigit: (label) => `你写的 ${label}`,
  target: "正确答案",
  weights: "连接权初值",
  trained: "已训练",
  random: "随机",
  otherRandom: "换一组",
  alreadySure: "网络对这个数字已很有把握，几乎没什么可学的了。",
  useRandom: "改从随机的连接权开始",
  softmaxModel: "这个模型训练时用的是 Softmax 输出；这里的输出按书中的 Sigmoid 函数计算。",

  theStep: "一次更新",
  phases: { forward: "前向计算", backward: "逆传播", update: "更新参数" },
  back: "上一步",
  next: "下一步",
  reference: (number) => (number.startsWith("Fig") ? number.replace("Fig.", "图") : `式 (${number})`),
  stages: {
    x: {
      title: "输入",
      meaning: "图像被逐行读成 784 个数：纸为 0，墨为 1。这里的下标与代码一致，从 0 数起；书中从 1 数起。",
    },
    alpha: {
      title: "隐层神经元的输入",
      meaning: "这个神经元对每个像素都有一个连接权，即左图。把它们各自乘以该处的墨量，得到右图，再全部加起来。墨落在红色处使 $α_h$ 增大，落在蓝色处使它减小。",
    },
    b: {
      title: "隐层神经元的输出",
      meaning: "先减去阈值 $γ_h$，再由 Sigmoid 函数 $f$ 挤压到 0 与 1 之间。处在陡峭段的神经元学得快，处在平坦段的几乎不学。",
    },
    beta: {
      title: "输出层神经元的输入",
      meaning: "往上一层，做法相同。每个隐层神经元以 $b_h$ 的力度投票：连接权 $w_hj$ 为正是赞成这个类别，为负是反对。图中每条线就是一个连接权。",
    },
    y_hat: {
      title: "网络的输出",
      meaning: "减去阈值 $θ_j$，再经过 Sigmoid 函数。每个类别各有一个输出，最大的那个就是答案；它们的和不一定是 1。",
    },
    E_k: {
      title: "均方误差",
      meaning: "正确类别的目标值 $y_j$ 为 1，其余为 0。把每个偏差平方后相加，得到一个数，表示网络在第 $k$ 个样例上错了多少。此后的每一步都是为了让它变小。系数二分之一是为了约去求导时出现的 2。",
    },
    g: {
      title: "输出层神经元的梯度项",
      meaning: "$g_j$ 表示 $β_j$ 增大时误差下降得有多快。它等于偏差 $y_j − ŷ_j$ 乘以 Sigmoid 函数的斜率；由式 (5.9)，斜率是 $ŷ_j (1 − ŷ_j)$。",
    },
    e: {
      title: "隐层神经元的梯度项",
      meaning: "隐层神经元没有自己的目标值。于是每个输出层神经元把 $g_j$ 沿连接权传回来，隐层神经元求和后再乘以自己的斜率。“误差逆传播”正是由这一步得名。",
    },
    delta_theta: {
      title: "更新输出层的阈值",
      meaning: "输出应当变大时，$g_j$ 为正。阈值是被减去的，所以它要变小，负号由此而来。学习率 $η$ 决定走多远。",
    },
    delta_w: {
      title: "更新隐层到输出层的连接权",
      meaning: "按式 (5.6)，它沿负梯度方向移动：输出错得越多、隐层神经元的输出越大，它就移动得越多。",
    },
    delta_gamma: {
      title: "更新隐层的阈值",
      meaning: "规则与 $θ_j$ 相同，只是往下一层，把 $g_j$ 换成 $e_h$。注意 $e_h$ 是用更新前的 $w_hj$ 算出的：所有更新量都求出之后，参数才一起改变。",
    },
    delta_v: {
      title: "更新输入层到隐层的连接权",
      meaning: "只有着墨处的连接权会变，所以更新量就是这个数字本身乘以 $η e_h$。",
    },
    y_hat_after: {
      title: "更新后的输出",
      meaning: "所有连接权和阈值都按式 (5.5) 加上了更新量，同一幅图再前向计算一遍。训练就是反复做这一步，别无其他。点“执行更新”即可看到下一次。",
    },
  },

  howTitle: "怎样看这一页",
  how: [
    "点“下一步”或按 ← → 键，逐步往下走。",
    "式中的数字来自一条路径：像素 $i$、隐层神经元 $h$、输出层神经元 $j$。点击图中任意一个即可换一条。",
    "点击连接权 $w$ 或 $v$，可以看到它的链式法则。",
  ],
  curve: "Sigmoid 函数，以及这个神经元所处的位置",
  missTitle: "偏差从何而来",
  miss: "它是式 (5.4) 的导数取负。换一种损失函数，变的只有这一个因子。交叉熵的导数恰好约去斜率，所以错得很有把握的输出也照样能学。",
  losses: { squared: "均方误差 (5.4)", cross_entropy: "交叉熵" },
  routesTitle: "为什么要求和",
  routes: "$w_hj$ 只经过一个输出影响误差，而 $b_h$ 连着所有输出：它沿每一条亮起的线都能影响误差，链式法则为每条路径加上一项 $w_hj g_j$：",
  chainOfW: "链式法则：式 (5.7)",
  chainOfV: "链式法则：经过每一个输出",
  everyOutput: "第一个因子中，每个输出各占一项 $−g_j w_hj$：",
  product: (weight) => `三者之积 $∂E_k/∂${weight}$`,
  measured: (weight, nudge) => `有限差分：$${weight}$ 变动 $±${nudge}$`,
  gap: "两者之差（数值误差）",
  fell: "这一步的效果",
  rose: "这一步走过了头：请减小学习率",
  quantity: "量",
  before: "更新前",
  after: "更新后",
  source: "算出它的代码：",
  everyNumber: "每个神经元的数值，供手算核对",
  class: "类别",

  diagram: (i, h, j) =>
    `网络结构图，标出了从输入 ${i} 经隐层神经元 ${h} 到输出 ${j} 的路径`,
  outputLayer: "输出层",
  hiddenLayer: "隐层",
  hiddenUnits: (count) => `隐层（q = ${count}）`,
  incoming: (h) => `神经元 ${h} 的连接权`,
  someOf: (layer, first, last, total) =>
    `${layer}（${total} 个中的 ${first} 至 ${last}）`,
  legend: ["正", "负", "正确答案"],
  following: "当前路径",
  indices: { i: "输入 i", h: "隐层神经元 h", j: "输出 j" },

  learning: "学习",
  eta: "学习率",
  apply: "执行更新",
  applyTen: "执行更新 ×10",
  reset: "还原",
  notApplied: (now, next) =>
    `更新只作用于副本，将使 $E_k$ 从 $${now}$ 变为 $${next}$。`,
  applied: (steps, first, now) =>
    `更新 ${steps} 次后，$E_k$ 从 $${first}$ 变为 $${now}$。`,
  enough: "已达本页的次数上限；还原后可重新开始。",
  lossCurve: "每次更新后的误差",
  steps: "更新次数",
};

export const t = translated(en, zh);
