/** Formulas stand between dollar signs, in the notation of explain/notation.py. */
export default {
  title: "误差逆传播：看清每一个数",
  lead: "任选一个数字，把书中图 5.8 的循环完整地走一遍。",
  example: "样例",
  orPick: "或从 MNIST 中选一个",
  ownDigits: "你最近写的",
  mnistDigit: (/** @type {string} */ label) => `MNIST 中的 ${label}`,
  ownDigit: (/** @type {string} */ label) => `你写的 ${label}`,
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
  reference: (/** @type {string} */ number) => (number.startsWith("Fig") ? number.replace("Fig.", "图") : `式 (${number})`),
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
  product: (/** @type {string} */ weight) => `三者之积 $∂E_k/∂${weight}$`,
  measured: (/** @type {string} */ weight, /** @type {string} */ nudge) => `有限差分：$${weight}$ 变动 $±${nudge}$`,
  gap: "两者之差（数值误差）",
  fell: "这一步的效果",
  rose: "这一步走过了头：请减小学习率",
  quantity: "量",
  before: "更新前",
  after: "更新后",
  source: "算出它的代码：",
  everyNumber: "每个神经元的数值，供手算核对",
  class: "类别",

  diagram: (/** @type {number} */ i, /** @type {number} */ h, /** @type {number} */ j) =>
    `网络结构图，标出了从输入 ${i} 经隐层神经元 ${h} 到输出 ${j} 的路径`,
  outputLayer: "输出层",
  hiddenLayer: "隐层",
  hiddenUnits: (/** @type {number} */ count) => `隐层（q = ${count}）`,
  incoming: (/** @type {number} */ h) => `神经元 ${h} 的连接权`,
  someOf: (/** @type {string} */ layer, /** @type {number} */ first, /** @type {number} */ last, /** @type {number} */ total) =>
    `${layer}（${total} 个中的 ${first} 至 ${last}）`,
  legend: ["正", "负", "正确答案"],
  following: "当前路径",
  indices: { i: "输入 i", h: "隐层神经元 h", j: "输出 j" },

  learning: "学习",
  eta: "学习率",
  apply: "执行更新",
  applyTen: "执行更新 ×10",
  reset: "还原",
  notApplied: (/** @type {string} */ now, /** @type {string} */ next) =>
    `更新只作用于副本，将使 $E_k$ 从 $${now}$ 变为 $${next}$。`,
  applied: (/** @type {number} */ steps, /** @type {string} */ first, /** @type {string} */ now) =>
    `更新 ${steps} 次后，$E_k$ 从 $${first}$ 变为 $${now}$。`,
  enough: "已达本页的次数上限；还原后可重新开始。",
  lossCurve: "每次更新后的误差",
  steps: "更新次数",
};
